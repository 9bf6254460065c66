//! A running `cabinet serve`, and clients for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, ChildStderr, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::support::TestDir;

/// Long enough that only a hang reaches it.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));

pub struct Served {
    pub process: Child,
    pub web: SocketAddr,
    pub line: Option<SocketAddr>,
    pub link: String,
    pub watch_key: String,
    pub dir: TestDir,
    _stderr: BufReader<ChildStderr>,
}

impl Served {
    pub fn start(dir: TestDir, arguments: &str) -> Self {
        Self::with_no_line_port(dir, &format!("{arguments} --port 0"))
    }

    pub fn with_no_line_port(dir: TestDir, arguments: &str) -> Self {
        let mut command = dir.command(&format!("serve {arguments} --web-port 0 --seed 1"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(process.stderr.take().unwrap());
        let mut welcome = String::new();
        while !welcome.contains("--listen") {
            assert_ne!(stderr.read_line(&mut welcome).unwrap(), 0, "{welcome}");
        }
        let after = |mark: &str| welcome.split_once(mark)?.1.split_whitespace().next();
        let web = after("http://").and_then(|it| it.split('/').next()).unwrap().parse().unwrap();
        let (line, watch_key) = (
            after("clients:").map(|address| address.parse().unwrap()),
            after("#watch=").unwrap_or_default().into(),
        );
        let link = after("browser:").unwrap().into();
        Self { process, web, line, link, watch_key, dir, _stderr: stderr }
    }

    /// The whole response. Each of the headers ends its line.
    pub fn request(&self, method_and_path: &str, headers: &str) -> String {
        let (mut stream, mut response) = (connect(self.web), Vec::new());
        write!(stream, "{method_and_path} HTTP/1.1\r\nhost: localhost\r\n{headers}connection: close\r\n\r\n")
            .unwrap();
        stream.read_to_end(&mut response).unwrap();
        String::from_utf8_lossy(&response).into_owned()
    }

    /// Gives its path, or else the response.
    pub fn open_room(&self, headers: &str) -> Result<String, String> {
        let response = self.request("POST /", headers);
        let path = response.lines().find_map(|line| line.strip_prefix("location: ")).map(str::to_owned);
        path.ok_or(response)
    }

    pub fn connect(&self) -> TcpStream {
        connect(self.line.unwrap())
    }

    /// Sends a line, and gives the reply without its line feed.
    pub fn ask(&self, line: &str) -> String {
        let mut stream = self.connect();
        stream.write_all(format!("{line}\n").as_bytes()).unwrap();
        reply(stream)
    }

    pub fn browser(&self, hello: Value) -> Browser {
        Browser::open(self.web, hello)
    }

    /// Joins, and gives the seat's token too.
    pub fn join(&self, name: &str, side: Option<&str>) -> (Browser, Value) {
        let mut browser = self.browser(json!({"type": "join", "name": name, "side": side}));
        let token = browser.next("welcome")["token"].take();
        (browser, token)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

pub fn connect(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(PATIENCE).unwrap();
    stream.set_nodelay(true).unwrap();
    stream
}

/// Reads until the server closes, which must be after exactly one line.
pub fn reply(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    assert_eq!(text.find('\n'), Some(text.len() - 1), "{text:?}");
    text.trim_end_matches('\n').to_owned()
}

pub struct Browser(pub WebSocket<TcpStream>);

impl Browser {
    pub fn open(server: SocketAddr, hello: Value) -> Self {
        Self::in_room(server, "/", hello)
    }

    pub fn in_room(server: SocketAddr, path: &str, hello: Value) -> Self {
        let mut browser =
            Self(tungstenite::client(format!("ws://{server}{path}ws"), connect(server)).unwrap().0);
        browser.say(hello);
        browser
    }

    pub fn say(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    /// The next text message of this type. Pictures are passed over and not acknowledged.
    #[track_caller]
    pub fn next(&mut self, kind: &str) -> Value {
        self.until(kind, |_| true)
    }

    #[track_caller]
    pub fn until(&mut self, kind: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        for _ in 0..20_000 {
            let Message::Text(text) = self.0.read().unwrap() else { continue };
            let message: Value = serde_json::from_str(&text).unwrap();
            if message["type"] == kind && is_wanted(&message) {
                return message;
            }
            assert_ne!(message["type"], "refused", "{message}");
        }
        panic!("no such {kind} message came");
    }

    pub fn picture(&mut self) -> Vec<u8> {
        std::iter::repeat_with(|| self.0.read().unwrap()).find(Message::is_binary).unwrap().into_data().into()
    }
}
