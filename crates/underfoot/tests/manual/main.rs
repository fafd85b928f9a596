//! Runs the manual's examples on the manual's configurations, and holds the pages to the code that ran.

mod casts;
mod frame_loop;
mod runtime;
mod saving;

use underfoot::{Pack, World};

fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).map(String::from).collect()
}

fn world_of(page: &str) -> World {
    let baked = underfoot_bake::Builder::from_toml(&blocks(page, "toml")[0]).bake().unwrap();
    World::new(Pack::from_bytes(&baked.to_bytes()).unwrap())
}

#[test]
fn every_example_on_the_pages_is_among_those_that_run() {
    // The copies here are indented, so rustfmt breaks their lines elsewhere and adds commas.
    let bare = |code: &str| code.replace(|c: char| c.is_whitespace() || ",{}".contains(c), "");
    for (page, run) in [
        ("runtime.md", include_str!("runtime.rs")),
        ("frame-loop.md", include_str!("frame_loop.rs")),
        ("saving.md", include_str!("saving.rs")),
        ("casts.md", include_str!("casts.rs")),
    ] {
        let examples = blocks(page, "rust");
        assert_eq!(examples.len(), run.matches("#[test]").count(), "{page}");
        examples.iter().for_each(|example| assert!(bare(run).contains(&bare(example)), "{page}:{example}"));
    }
}

/// Compiles only while what a game keeps can be shared between threads.
const _: () = {
    use underfoot::{Answers, Error, HitColumns, Hits, Key, Shared, frame};
    const fn shares<T: Send + Sync + std::fmt::Debug>() {}
    shares::<(Pack, World, Shared, Hits, HitColumns, Answers, Error, Key<str>, frame::FrameLoop)>();
    shares::<(underfoot_bake::Builder, underfoot_bake::Baked, underfoot_bake::Scene, underfoot_bake::Error)>();
};
