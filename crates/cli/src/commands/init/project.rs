//! Chooses the level in the folder of an engine's project.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use underfoot_bake::internal::{ProjectScenes, Survey};

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::text::{self, printable};

const MAX_LISTED: usize = 40;

/// For a project's folder, its only scene, or its main one unless that has no ground, as a menu has none.
pub(super) fn level_or_itself(path: &Path) -> Outcome<PathBuf> {
    let path = match path.parent() {
        Some(folder) if path.ends_with("project.godot") && folder.as_os_str().is_empty() => Path::new("."),
        Some(folder) if path.ends_with("project.godot") => folder,
        _ => path,
    };
    let shown = |path: &Path| printable(&path.to_string_lossy()).into_owned();
    let unreadable =
        |cause: String| Failure::bad_input(format!("the project `{}`: {}", shown(path), printable(&cause)));
    let Some(ProjectScenes { all, main }) = ProjectScenes::of(path).map_err(unreadable)? else {
        return Ok(path.into());
    };
    if let [only] = &all[..] {
        output::message(format!("reading {}, the project's only scene", shown(only)));
        return Ok(only.clone());
    }
    if let Some(main) = &main
        && has_ground(&Survey::read(main)?)
    {
        output::message(format!("reading {}, the project's main scene", shown(main)));
        return Ok(main.clone());
    }
    if all.is_empty() {
        return Err(Failure::bad_input(format!("the project `{}` has no scenes", shown(path))));
    }
    let lack = if main.is_some() { "has no ground in its main scene" } else { "has no main scene that can be found" };
    let mut message = format!("{} has these scenes:", shown(path));
    for scene in all.iter().take(MAX_LISTED) {
        _ = write!(message, "\n  {}", shown(scene));
    }
    if all.len() > MAX_LISTED {
        _ = write!(message, "\n  and {} more", text::count(all.len() - MAX_LISTED));
    }
    output::message(message);
    Err(Failure::wrong_call(format!("the project `{}` {lack}, so name one of its scenes", path.display())))
}

fn has_ground(survey: &Survey) -> bool {
    !survey.terrains.is_empty() || survey.nodes.iter().any(|node| node.mesh.is_some())
}
