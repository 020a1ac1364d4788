//! The `link` command.

use std::io::Write;

use levelscope::InputError;
use levelscope::scene::link::SceneLink;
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
        if let Some(page) = page.filter(|page| !page.starts_with("http://") && !page.starts_with("https://"))
        {
            return Err(InputError::new(format!(
                "the page's address must start with https:// or http://, and {page} does not"
            )));
        }
        let start = format!("{}#", page.and_then(|page| page.split('#').next()).unwrap_or_default());
        let packed = levelscope::api::link_within(
            &scene,
            fit.map_or(usize::MAX, |fit| fit.saturating_sub(start.len())),
        )?;
        let link = start + &packed.fragment;
        match fit.filter(|&fit| link.len() > fit) {
            Some(fit) => Err(InputError::new(format!(
                "the link takes {} characters, and no rounding that keeps the level as it is brings it down to {fit}. \
                 Share the scene file",
                link.len()
            ))),
            None => Ok(Self { link, packed }),
        }
    }

    /// Only the link goes to standard output, so that it can be piped.
    pub fn report(&self, out: &mut impl Write) -> std::io::Result<()> {
        if self.packed.moved > 0.0 {
            let moved = crate::report::number(self.packed.moved);
            eprintln!(
                "levelscope: points moved by up to {moved} units. Answers may differ, and tours by much more"
            );
        }
        self.packed.left_out.iter().for_each(|what| eprintln!("levelscope: the link leaves out {what}"));
        writeln!(out, "{}", self.link)
    }
}
