// Wine 8 has no AF_UNIX. Preloaded, this sends a connection to the socket UNIX_PATH to the local port UNIX_PORT instead.
const koffi = require('@koromix/koffi-win32-x64')

const [AF_UNIX, AF_INET] = [1, 2]
const { load } = koffi

koffi.load = (file) => ({
  func(prototype) {
    const call = load(file).func(prototype)
    if (prototype.includes('WSASocketW')) return (family, ...rest) => (family === AF_UNIX ? call(AF_INET, ...rest) : -1)
    if (!prototype.includes(' connect(')) return call
    return {
      async(socket, address, size, done) {
        const isIt = size === 110 && address.toString('utf8', 2).replace(/\0+$/, '') === process.env.UNIX_PATH
        if (!isIt) return done(null, -1)
        const local = Buffer.from([AF_INET, 0, 0, 0, 127, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])
        local.writeUInt16BE(Number(process.env.UNIX_PORT), 2)
        return done(null, call(socket, local, local.length))
      },
    }
  },
})
