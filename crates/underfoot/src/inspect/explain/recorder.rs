//! Keeps what the single-hit path did.

use super::sources::{self, Told};
use super::{LayerInfo, SourceStep};
use crate::answer::sources::{Cover, Decision, Own, Step};
use crate::geometry::nearest::Nearest;
use crate::resolve::covers::Overlay;
use crate::resolve::observer::{Invalid, Observer, TriangleCheck};
use crate::resolve::site::Site;
use crate::resolve::volumes::{VolumeRank, Volumes};
use crate::world::loaded::LoadedPack;
use crate::{Collider, Source, SurfaceId, World};

pub(super) struct Recorder<'a> {
    world: &'a World,
    pub invalid: Option<Invalid>,
    /// The hit on the collider that it names or is nearest to.
    pub hit: Option<Site<'a>>,
    /// The hit on the collider that answers, as the last of its sources left it.
    pub owner: Option<Site<'a>>,
    /// If a proxy's target was looked for, what was found.
    pub target: Option<Option<Nearest>>,
    pub check: Option<TriangleCheck>,
    pub decision: Option<Decision>,
    pub sheltered: bool,
    pub roof: Option<Collider>,
    pub medium_volume: Option<VolumeRank>,
    pub medium_mesh: Option<(&'a LoadedPack, u32)>,
    /// In the order of sources.
    steps: Vec<(Step, Told<'a>)>,
}

impl<'a> Recorder<'a> {
    pub fn new(world: &'a World) -> Self {
        Self {
            world,
            invalid: None,
            hit: None,
            owner: None,
            target: None,
            check: None,
            decision: None,
            sheltered: false,
            roof: None,
            medium_volume: None,
            medium_mesh: None,
            steps: Vec::new(),
        }
    }

    /// Each source up to the one that decided.
    pub fn sources(&self) -> Vec<SourceStep<'a>> {
        let mut steps: Vec<_> = self.tried().map(|told| told.step.clone()).collect();
        match self.decision {
            Some(Decision { surface, source: source @ (Source::Invalid | Source::Miss) }) => {
                steps.push(SourceStep::new(source, Some(surface), "no source is tried"));
            }
            Some(Decision { surface, source: source @ Source::Fallback }) => {
                steps.push(SourceStep::new(source, Some(surface), "no source has an answer"));
            }
            _ => {}
        }
        steps
    }

    /// Where the last mask or atlas was read.
    pub fn uv(&self) -> Option<[f32; 2]> {
        self.tried().filter_map(|told| told.uv).last()
    }

    pub fn layers(&self) -> Vec<LayerInfo<'a>> {
        self.tried().flat_map(|told| told.layers.iter().copied()).collect()
    }

    /// A cover is asked after the sources that it precedes, so some that were asked come after the one that decided.
    fn tried(&self) -> impl Iterator<Item = &Told<'a>> {
        let passed = self.steps.iter().take_while(|(_, told)| told.step.surface.is_none()).count();
        let count = if self.invalid.is_some() { 0 } else { passed + 1 };
        self.steps.iter().take(count).map(|(_, told)| told)
    }

    /// What a proxy's target says replaces what the proxy said.
    fn record(&mut self, step: Step, told: Told<'a>) {
        match self.steps.binary_search_by_key(&step.rank(), |(step, _)| step.rank()) {
            Ok(index) => self.steps[index].1 = told,
            Err(index) => self.steps.insert(index, (step, told)),
        }
    }
}

impl<'a> Observer<'a> for Recorder<'a> {
    fn invalid(&mut self, why: Invalid) {
        self.invalid = Some(why);
    }

    fn located(&mut self, site: &Site<'a>) {
        self.hit = Some(*site);
    }

    fn target(&mut self, found: Option<Nearest>) {
        self.target = Some(found);
    }

    fn triangle(&mut self, check: TriangleCheck) {
        self.check = Some(check);
    }

    fn own(&mut self, own: Own, site: &Site<'a>, slot: Option<u32>, answers: bool) {
        self.owner = Some(*site);
        if let Some(told) = sources::own(own, site, slot, answers) {
            self.record(Step::Own(own), told);
        }
    }

    fn paint(&mut self, surface: Option<SurfaceId>) {
        if surface.is_some() {
            let step = SourceStep::new(Cover::Paint.source(), surface, "it was painted here at run time");
            self.record(Step::Cover(Cover::Paint), step.into());
        }
    }

    fn overlay(&mut self, highest: Option<&Overlay<'a>>) {
        self.record(Step::Cover(Cover::Overlay), sources::overlay(self.world, highest).into());
    }

    fn volumes(&mut self, volumes: &Volumes, under: Decision) {
        self.record(Step::Cover(Cover::Volume), sources::volume(self.world, volumes, under.surface).into());
    }

    fn roof(&mut self, pack: &'a LoadedPack, collider: u32) {
        self.roof = pack.handle(collider);
    }

    fn medium_volume(&mut self, rank: VolumeRank) {
        self.medium_volume = Some(rank);
    }

    fn medium_mesh(&mut self, pack: &'a LoadedPack, collider: u32) {
        self.medium_mesh = Some((pack, collider));
    }

    fn decided(&mut self, decision: Decision, sheltered: bool) {
        self.decision = Some(decision);
        self.sheltered = sheltered;
    }
}
