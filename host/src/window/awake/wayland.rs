//! Wayland's idle-inhibit protocol, on the connection and the surface that winit has made.
#![expect(unsafe_code)]

use anyhow::{Result, bail};
use wayland_client::backend::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};
use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibit_manager_v1::ZwpIdleInhibitManagerV1;
use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibitor_v1::ZwpIdleInhibitorV1;
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use winit::window::Window;

/// It has to be dropped before the event loop is.
pub struct Inhibitor(ZwpIdleInhibitorV1, EventQueue<Deaf>);

struct Deaf;

impl Inhibitor {
    pub fn new(window: &Window) -> Result<Self> {
        let handles = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(own)) = handles else {
            bail!("not Wayland")
        };
        // SAFETY: both pointers are winit's, and of these types. The display outlives the inhibitor.
        let (backend, surface) = unsafe {
            let surface = ObjectId::from_ptr(WlSurface::interface(), own.surface.as_ptr().cast())?;
            (Backend::from_foreign_display(display.display.as_ptr().cast()), surface)
        };
        let connection = Connection::from_backend(backend);
        let (globals, queue) = registry_queue_init::<Deaf>(&connection)?;
        let manager: ZwpIdleInhibitManagerV1 = globals.bind(&queue.handle(), 1..=1, ())?;
        let inhibitor =
            manager.create_inhibitor(&WlSurface::from_id(&connection, surface)?, &queue.handle(), ());
        manager.destroy();
        Ok(Self(inhibitor, queue))
    }
}

impl Drop for Inhibitor {
    fn drop(&mut self) {
        self.0.destroy();
        let _ = self.1.flush();
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Deaf {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Deaf: ZwpIdleInhibitManagerV1);
delegate_noop!(Deaf: ZwpIdleInhibitorV1);
