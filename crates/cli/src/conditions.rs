//! The `--condition` option, which several commands take.

use underfoot::World;

use crate::failure::Outcome;

#[derive(clap::Args)]
pub(crate) struct Conditions {
    /// Turn a condition on. May be repeated
    #[arg(long = "condition", value_name = "NAME")]
    pub names: Vec<String>,
}

impl Conditions {
    pub fn turn_on(&self, world: &mut World) -> Outcome {
        self.names.iter().try_for_each(|name| Ok(world.set_condition(world.condition(name)?, true)?))
    }
}
