//! The back end for Linux. PipeWire speaks PulseAudio's protocol too.

use std::convert::Infallible;
use std::io::BufReader;
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result, bail};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply};

use super::Speaker;

const RATE: u32 = 48_000;

const SAMPLE_BYTES: u32 = size_of::<f32>() as u32;

/// What the server is asked to keep between the mixer and the ear.
const LATENCY_MS: u32 = 40;

/// Silence is sent for this many samples before the thread sleeps, to push the last sound out.
const LINGER: usize = RATE as usize / 2;

/// Feeds the server for as long as it listens.
pub fn play(speaker: &Speaker) -> Result<Infallible> {
    let mut server = Server::connect()?;
    let stream: protocol::CreatePlaybackStreamReply = server.ask(&Command::CreatePlaybackStream(stream()))?;
    let (mut wanted, mut samples, mut quiet) = (stream.requested_bytes, Vec::new(), LINGER);
    loop {
        if quiet >= LINGER {
            speaker.wait_for_sound();
        }
        samples.resize((wanted / SAMPLE_BYTES) as usize, 0.0);
        speaker.render(&mut samples, RATE);
        quiet = if samples.iter().all(|sample| *sample == 0.0) { quiet + samples.len() } else { 0 };
        wanted = server.exchange(stream.channel, &samples).ok().context("the sound server has gone")?;
    }
}

fn stream() -> protocol::PlaybackStreamParams {
    const SERVERS_CHOICE: u32 = u32::MAX;
    let format = protocol::SampleFormat::Float32Le;
    protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec { format, channels: 1, sample_rate: RATE },
        channel_map: protocol::ChannelMap::mono(),
        cvolume: Some(protocol::ChannelVolume::norm(1)),
        sink_name: Some(protocol::DEFAULT_SINK.to_owned()),
        buffer_attr: BufferAttr {
            max_length: SERVERS_CHOICE,
            target_length: RATE * LATENCY_MS / 1000 * SAMPLE_BYTES,
            pre_buffering: SERVERS_CHOICE,
            minimum_request_length: SERVERS_CHOICE,
            fragment_size: SERVERS_CHOICE,
        },
        flags: StreamFlags { adjust_latency: true, ..Default::default() },
        ..Default::default()
    }
}

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
}

impl Server {
    fn connect() -> Result<Self> {
        const ABSENT: &str = "there is no PulseAudio or PipeWire server";
        let path = pulseaudio::socket_path_from_env().context(ABSENT)?;
        let socket = BufReader::new(UnixStream::connect(path).context(ABSENT)?);
        let mut server = Self { socket, version: protocol::MAX_VERSION };

        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let welcome: protocol::AuthReply = server.ask(&Command::Auth(protocol::AuthParams {
            version: server.version,
            supports_shm: false,
            supports_memfd: false,
            // A server that knows the user needs no cookie, but still wants one of the right size.
            cookie: cookie.unwrap_or_else(|| vec![0; 256]),
        }))?;
        server.version = server.version.min(welcome.version);

        let mut client = protocol::Props::new();
        client.set(protocol::Prop::ApplicationName, c"Cabinet");
        server.ask::<protocol::SetClientNameReply>(&Command::SetClientName(client))?;
        Ok(server)
    }

    fn ask<R: CommandReply>(&mut self, command: &Command) -> Result<R> {
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        let reply = protocol::read_reply_message(&mut self.socket, self.version);
        Ok(reply.context("the sound server refused")?.1)
    }

    /// Sends samples, and waits to hear how many more bytes are wanted.
    fn exchange(&mut self, channel: u32, samples: &[f32]) -> Result<u32> {
        let bytes: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
        if !bytes.is_empty() {
            protocol::write_memblock(self.socket.get_mut(), channel, &bytes, 0)?;
        }
        loop {
            match protocol::read_command_message(&mut self.socket, self.version)?.1 {
                Command::Request(request) => return Ok(request.length),
                Command::PlaybackStreamKilled(_) => bail!("it closed the stream"),
                _ => {}
            }
        }
    }
}
