//! The `link` command.

use std::io::Write;

use levelscope::InputError;
use levelscope::scene::link::{self, SceneLink};
use levelscope::scene::{Scene, Viewing};
use serde::Serialize;

#[derive(Serialize)]
pub struct Link {
    /// The page's address, if one was given, then `#` and the fragment.
    link: String,
    #[serde(flatten)]
    packed: SceneLink,
}

impl Link {
    pub fn new(
        mut scene: Scene,
        page: Option<&str>,
        fit: Option<usize>,
        workspace: Option<&str>,
    ) -> Result<Self, InputError> {
        if let Some(workspace) = workspace {
            let window = scene.view.and_then(|view| view.window);
            scene.view = Some(Viewing { tool: Some(workspace.to_lowercase()), window, ..Viewing::default() });
        }
        let start = format!("{}#", page.and_then(|page| page.split('#').next()).unwrap_or_default());
        let packed =
            link::write_within(&scene, fit.map_or(usize::MAX, |fit| fit.saturating_sub(start.len())))?;
        let link = start + &packed.fragment;
        match fit.filter(|&fit| link.len() > fit) {
            Some(fit) => Err(InputError::new(format!(
                "the link takes {} characters, and would fit in {fit} only if points moved by over a thousandth \
                 of the level. Share the scene file",
                link.len()
            ))),
            None => Ok(Self { link, packed }),
        }
    }

    /// Only the link goes to standard output, so that it can be piped.
    pub fn report(&self, out: &mut impl Write) -> std::io::Result<()> {
        if self.packed.moved > 0.0 {
            eprintln!("levelscope: rounding moved points by up to {:.2e} units", self.packed.moved);
        }
        self.packed.left_out.iter().for_each(|what| eprintln!("levelscope: the link leaves out {what}"));
        writeln!(out, "{}", self.link)
    }
}
