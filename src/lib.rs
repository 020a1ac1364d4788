//! Who can see what, who gets where first, and how long a game level takes to explore.
//!
//! [`import`] reads a file into a [`scene::Scene`], and an [`api::Engine`] answers requests about
//! its level. The modules below `api` can also be used directly:
//!
//! ```
//! use levelscope::geometry::Point;
//! use levelscope::mesh::Surfaces;
//! use levelscope::sight::{Lens, View};
//!
//! let file = b"POLYGON((0 0,10 0,10 10,0 10,0 0),(3 3,6 3,6 6,3 6,3 3))";
//! let scene = levelscope::import::open("room.wkt", file)?.scene;
//! let surfaces = Surfaces::new(&scene.level)?;
//! let eye = surfaces.sight.locate(Point::new(1.0, 1.0).into()).expect("on the floor");
//!
//! let mut view = View::default();
//! view.look(&surfaces.sight, eye, &Lens::default());
//! assert!((view.area() - 57.4).abs() < 1e-12);
//! # Ok::<(), levelscope::InputError>(())
//! ```

pub mod abstraction;
#[cfg_attr(slim, expect(dead_code, unused_imports, reason = "only the full module answers every request"))]
pub mod api;
pub mod balance;
mod error;
pub mod explore;
pub mod field;
pub mod geometry;
#[cfg(feature = "import")]
pub mod import;
pub mod mesh;
pub mod meter;
pub mod scene;
pub mod sight;
pub mod stealth;
pub mod trails;
pub mod walk;

#[cfg(any(target_arch = "wasm32", feature = "bindings"))]
pub mod render;
#[cfg(target_arch = "wasm32")]
mod web;

pub use error::{InputError, Remedy};
