// Prints the body of each request, whatever its API, and refuses it, so that a client run with one prompt exits at once.
import { createServer } from 'node:http'

createServer(async (request, response) => {
  console.log(Buffer.concat(await request.toArray()).toString())
  response
    .writeHead(400, { 'content-type': 'application/json' })
    .end('{"type":"error","error":{"code":400,"type":"invalid_request_error","message":"Recorded"}}')
}).listen(Number(process.argv[2]), '127.0.0.1')
