//! Real keys in a window under a headless compositor. Run with `--ignored`; they need sway and wtype.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::TestDir;
use crate::xvfb::{Running, eventually};

const NOBODY: u32 = 65534;

struct Compositor {
    _sway: Running,
    folder: TestDir,
}

impl Compositor {
    fn start() -> Self {
        let (folder, mut sway) = (TestDir::new(), Command::new("sway"));
        fs::set_permissions(folder.path(""), PermissionsExt::from_mode(0o777)).unwrap();
        sway.arg("-c").arg(folder.write("config", "xwayland disable").path("config")).env_clear();
        sway.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_RENDERER", "pixman"),
            ("WLR_LIBINPUT_NO_DEVICES", "1"),
        ]);
        sway.env("XDG_RUNTIME_DIR", folder.path(""))
            .env("SWAYSOCK", folder.path("sway"))
            .stderr(Stdio::null());
        // SAFETY: it takes no memory.
        #[expect(unsafe_code)]
        if unsafe { libc::geteuid() } == 0 {
            // sway refuses to run as root.
            sway.uid(NOBODY).gid(NOBODY);
        }
        let compositor = Self { _sway: Running::start(&mut sway), folder };
        assert!(eventually(|| compositor.socket().exists() && compositor.folder.path("sway").exists()));
        compositor
    }

    fn socket(&self) -> PathBuf {
        self.folder.path("wayland-1")
    }

    fn client(&self, mut command: Command) -> Command {
        command.env("WAYLAND_DISPLAY", self.socket()).env("XDG_RUNTIME_DIR", self.folder.path(""));
        command.env("SWAYSOCK", self.folder.path("sway"));
        command
    }

    /// Gives false if no window has Cabinet's app id.
    fn tell_window(&self, order: &str) -> bool {
        let mut message = self.client(Command::new("swaymsg"));
        message.arg(format!("[app_id=^cabinet$] {order}")).output().unwrap().status.success()
    }
}

#[test]
#[ignore = "needs sway, wtype and a Vulkan driver"]
fn keys_arrive_under_wayland_and_closing_gives_the_result() {
    for renderer in ["softbuffer", "pixels"] {
        let (dir, compositor) = (TestDir::new(), Compositor::start());
        dir.write("scripts/cervi/controls.lua", "return {{left = '1'}, {right = '2'}}");
        let mut play =
            compositor.client(dir.command("play cervi -p human,count=2 --trace trace.jsonl --json"));
        play.env("CABINET_RENDERER", renderer).stdout(File::create(dir.path("result")).unwrap());
        let mut cabinet = Running::start(&mut play);
        assert!(eventually(|| compositor.tell_window("focus")));

        // wtype numbers its keys in the order that it meets them, and Linux's first three are these.
        let mut keys = compositor.client(Command::new("wtype"));
        let _held = Running::start(keys.args("-s 5000 -p Escape -P 1 -P 2 -s 60000".split(' ')));
        assert!(eventually(|| dir.read("trace.jsonl").contains(r#""buttons":[["left"],["right"]]"#)));

        let mut tree = compositor.client(Command::new("swaymsg"));
        let tree = tree.args(["-t", "get_tree"]).output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&tree).contains(r#""inhibit_idle": true"#));

        assert!(compositor.tell_window("kill"));
        assert!(cabinet.0.wait().unwrap().success());
        assert_eq!(serde_json::from_str::<Value>(&dir.read("result")).unwrap()["game"], "cervi");
    }
}
