//! A scripted model provider on loopback, which keeps every byte that it is sent.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};

pub struct Provider {
    pub url: String,
    received: Arc<Mutex<Vec<String>>>,
}

impl Provider {
    /// The script gets a request's last message, and gives the assistant's in OpenAI's form.
    pub fn start(script: impl Fn(&str) -> Value + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let received = Arc::new(Mutex::new(Vec::new()));
        let log = received.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (head, body) = read_request(&stream);
                log.lock().unwrap().push(format!("{head}{body}"));
                let request: Value = serde_json::from_str(&body).unwrap();
                let last = request["messages"].as_array().unwrap().last().unwrap();
                let answer = json!({
                    "choices": [{ "message": script(last["content"].as_str().unwrap()), "finish_reason": "stop" }],
                    "usage": { "prompt_tokens": 100, "completion_tokens": 20 },
                });
                let head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close";
                write!(stream, "{head}\r\n\r\n{answer}").unwrap();
            }
        });
        Self { url, received }
    }

    /// Each request, whole.
    pub fn received(&self) -> Vec<String> {
        self.received.lock().unwrap().clone()
    }
}

pub fn saying(answer: Value) -> Value {
    json!({ "role": "assistant", "content": answer.to_string() })
}

fn read_request(stream: &TcpStream) -> (String, String) {
    let (mut reader, mut head, mut body) = (BufReader::new(stream), String::new(), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut head).unwrap(), 0);
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    reader.take(length.parse().unwrap()).read_to_string(&mut body).unwrap();
    (head, body)
}
