// WebDriver can't run a script before a page's own, so pages come through a proxy that adds one.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";

const HOST = "127.0.0.1";

/** Runs in the page. */
function reportErrors() {
  const report = ({ error, reason }) => navigator.sendBeacon("/test/error", String(error ?? reason));
  addEventListener("error", report);
  addEventListener("unhandledrejection", report);
}

/** One for each server that a context's pages visit. */
export class Proxies {
  scripts = new Set([`(${reportErrors})();`]);
  /** By path, the status that its next request is answered with. */
  failures = new Map();
  onError = () => {};
  #servers = new Map();
  #sockets = [];

  async addressFor(address) {
    const url = new URL(address);
    if (url.protocol === "file:") return address;
    if (!this.#servers.has(url.port)) this.#servers.set(url.port, await this.#start(Number(url.port)));
    url.port = this.#servers.get(url.port).address().port;
    return url.href;
  }

  close() {
    this.#servers.forEach((server) => server.close());
    this.#sockets.forEach((socket) => socket.destroy());
  }

  async #start(port) {
    const server = createServer((asked, answer) => this.#answer(port, asked, answer).catch(() => answer.destroy()));
    server.on("connection", (socket) => this.#sockets.push(socket));
    server.on("upgrade", (asked, near) => {
      const far = connect(port, HOST);
      const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      far.write(`GET ${asked.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
      for (const [from, to] of [[near, far], [far, near]]) {
        from.on("error", () => to.destroy()).setNoDelay().pipe(to);
      }
    });
    await once(server.listen(0, HOST), "listening");
    return server;
  }

  async #answer(port, asked, answer) {
    const { url: path, method, headers } = asked;
    const failure = this.failures.get(path);
    if (this.failures.delete(path)) return answer.writeHead(failure).end();
    if (path === "/test/error") {
      this.onError(await text(asked));
      return answer.end();
    }
    if (path === "/test/first.js") {
      return answer.writeHead(200, { "content-type": "text/javascript" }).end([...this.scripts].join("\n"));
    }
    const [reply] = await once(asked.pipe(request({ host: HOST, port, path, method, headers, agent: false })), "response");
    delete reply.headers["content-length"];
    answer.writeHead(reply.statusCode, reply.headers);
    if (!path.endsWith("/")) return reply.pipe(answer);
    answer.end((await text(reply)).replace("</title>", '</title><script src="/test/first.js"></script>'));
  }
}
