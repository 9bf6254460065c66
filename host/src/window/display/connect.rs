//! Reaches the display, or says what really stands in the way.

use anyhow::{Result, anyhow};
use winit::event_loop::{EventLoop, EventLoopBuilder};

pub fn event_loop<T>() -> Result<EventLoop<T>> {
    let mut builder = EventLoop::with_user_event();
    prepare(&mut builder)?;
    builder.build().map_err(|error| {
        // winit puts a place in its own source before the cause.
        let text = error.to_string();
        anyhow!("cannot open a window: {}", text.split_once(": ").map_or(&*text, |(_, cause)| cause))
    })
}

#[cfg(not(target_os = "linux"))]
fn prepare<T>(_: &mut EventLoopBuilder<T>) -> Result<()> {
    Ok(())
}

/// winit tries only the first kind of display that is named, and panics if some libraries are missing.
#[cfg(target_os = "linux")]
fn prepare<T>(builder: &mut EventLoopBuilder<T>) -> Result<()> {
    use std::os::unix::net::UnixStream;
    use std::path::Path;

    use anyhow::bail;
    use winit::platform::x11::EventLoopBuilderExtX11;

    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let wayland = variable("WAYLAND_DISPLAY").map(|name| {
        let socket = Path::new(&variable("XDG_RUNTIME_DIR").unwrap_or_default()).join(&name);
        let cause = |error| {
            format!(
                "WAYLAND_DISPLAY is {}, but nothing answers at {}: {error}",
                name.display(),
                socket.display()
            )
        };
        UnixStream::connect(&socket).map(drop).map_err(cause)
    });
    match (wayland.or(variable("WAYLAND_SOCKET").map(|_| Ok(()))), variable("DISPLAY")) {
        (Some(Ok(())), _) => require(&["libwayland-client.so.0", "libxkbcommon.so.0"]),
        (Some(Err(stale)), None) => bail!("cannot open a window: {stale}"),
        (None, None) => {
            bail!("there is no display to open a window on; `cabinet run` and `cabinet serve` need none")
        }
        (stale, Some(_)) => {
            stale
                .and_then(Result::err)
                .inspect(|stale| cabinet_system::stderr::note(format_args!("note: using X11, as {stale}")));
            builder.with_x11();
            require(&[
                "libX11.so.6",
                "libX11-xcb.so.1",
                "libXcursor.so.1",
                "libXi.so.6",
                "libxkbcommon.so.0",
                "libxkbcommon-x11.so.0",
            ])
        }
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn require(libraries: &[&str]) -> Result<()> {
    for name in libraries {
        // SAFETY: these are the system's own libraries, which winit is about to load. They stay loaded.
        let loaded = unsafe { libloading::Library::new(*name) };
        std::mem::forget(
            loaded.map_err(|error| anyhow!(error).context(format!("a window needs the library {name}")))?,
        );
    }
    Ok(())
}
