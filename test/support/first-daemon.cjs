// Stands in for the daemon of version 0.1.0: it names no build, answers every asker, and cannot hand over.
// Usage: first-daemon.cjs start [--no-desktop] REPOSITORY...
const { rmSync, writeFileSync } = require('node:fs')
const { join } = require('node:path')
const { DatabaseSync } = require('@photostructure/sqlite')

const inData = (name) => join(process.env.PERCH_HOME, name)
const lock = new DatabaseSync(inData('daemon.lock'))
lock.exec('PRAGMA journal_mode = OFF; BEGIN IMMEDIATE')

const repositories = process.argv.slice(3).flatMap((path) => (path.startsWith('--') ? [] : { path }))
const http = require('node:http').createServer((_, response) => response.end(JSON.stringify({ repositories })))

function answer(socket, request) {
  const { question } = JSON.parse(request)
  const { port } = http.address()
  const running = { pid: process.pid, url: `http://127.0.0.1:${port}/`, port, auth: false }
  socket.end(JSON.stringify({ answer: ['join', 'stop'].includes(question) ? running : 'a wrong answer' }), () => {
    if (question !== 'stop') return
    rmSync(inData('daemon.json'))
    http.close()
    lock.close()
    process.exit(0)
  })
}

http.listen(0, '127.0.0.1', () => {
  require('node:net')
    .createServer((socket) => socket.once('data', (request) => answer(socket, request)))
    .listen(inData('daemon.sock'), () => {
      writeFileSync(inData('daemon.json'), JSON.stringify({ pid: process.pid, socket: inData('daemon.sock') }))
      console.log(http.address().port)
    })
})
