//! Bodies that touch: one blow for each pair, and a scrape for as long as they slide.

use glam::{DVec3, Vec3};

use super::backlog::{Owner, Running};
use super::batch::Batch;
use super::blows::LastBlow;
use super::clock::{Time, nanoseconds};
use super::effects::{EffectPlayer, EffectRequest};
use super::given::{non_negative, unit_normal};
use super::loops::{LoopCommand, LoopSet, Mix, Playing, SETTLE, Settling};
use super::random::Random;
use super::{Channel, Emitter, Emitters, Scrape, Who};
use crate::stored::{Reader, Stored, Writer, damaged, stored};
use crate::{Answer, Circumstances, Error, Hit, ImpactId, World};

/// In seconds: how long a pair is remembered after it was last given. It bridges the frames in which an engine loses a
/// contact, or takes no step.
const MEMORY: f32 = 0.1;

/// A point at which two bodies touch. Give any number for a pair, in every frame for as long as it touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// Numbers of your own for the two bodies, which tell one pair from another. Their order does not matter.
    pub bodies: [u64; 2],
    /// The point on each body, with the impact of a blow. Each side's effect is chosen `with` the other's surface.
    pub hits: [Hit; 2],
    /// How hard they meet, in a unit of your own, such as the speed at which they close. At 0 there is no blow.
    pub strength: f32,
    /// The first body's normal, of any length. The second's is its opposite. By default it is zero, which stands for up.
    pub normal: [f32; 3],
    /// The impact whose effects loop while they slide. With none, the default, they never scrape.
    pub scrape: Option<ImpactId>,
    /// How strongly they slide, in a unit of your own. Each new value gives a command, so round it if you want few.
    pub slide: f32,
    /// As [`Strike::emitter`](field@super::Strike::emitter).
    pub emitter: Option<Emitter>,
    /// Multiplies the volume of a blow's sounds. 1 by default.
    pub volume: f32,
    /// The scale of a blow's dust, spawns and decals. 1 by default.
    pub scale: f32,
    /// The [pool](super::DecalPool) that its decals go to. 0 by default.
    pub pool: u8,
}

impl Collision {
    /// A collision that does not slide.
    #[inline]
    pub fn new(bodies: [u64; 2], hits: [Hit; 2], strength: f32) -> Self {
        Self {
            bodies,
            hits,
            strength,
            normal: [0.0; 3],
            scrape: None,
            slide: 0.0,
            emitter: None,
            volume: 1.0,
            scale: 1.0,
            pool: 0,
        }
    }

    setters! {
        normal: impl Into<[f32; 3]>,
        scrape: impl Into<Option<ImpactId>>,
        slide: f32,
        emitter: impl Into<Option<Emitter>>,
        volume: f32,
        scale: f32,
        pool: u8,
    }

    fn pair(&self) -> [u64; 2] {
        let [one, other] = self.bodies;
        [one.min(other), one.max(other)]
    }

    fn scraping(&self) -> f32 {
        let is_somewhere = Vec3::from(self.hits[0].position()).is_finite();
        if self.scrape.is_some() && is_somewhere { non_negative(self.slide) } else { 0.0 }
    }
}

/// Two bodies that touch, or lately did.
#[derive(Clone, Copy, Debug)]
struct Pair {
    bodies: [u64; 2],
    seen: Time,
    last_blow: LastBlow,
    /// Where it last scraped, in the configuration's coordinates.
    position: DVec3,
    scrape: LoopSet,
}

impl Pair {
    /// Takes a frame's greatest strength, and gives whether that is a blow.
    fn is_struck(&mut self, now: Time, strength: f32) -> bool {
        let is_struck = self.last_blow.follow(self.seen, now, strength);
        self.seen = now;
        is_struck
    }

    fn stop(&mut self, world: &World, scrapes: &mut Vec<Scrape>) {
        self.scrape.stop(|command| scrapes.push(scrape_of(world, self.bodies, self.position, command)));
    }
}

/// A collision whose two hits are in the frame's batch.
#[derive(Clone, Copy, Debug)]
struct Asked {
    /// Its index among the caller's.
    index: u32,
    /// That of its first hit.
    row: u32,
    /// Its pair's index.
    pair: usize,
}

#[derive(Debug)]
pub(super) struct Collisions {
    random: Random,
    /// In the order of their bodies.
    pairs: Vec<Pair>,
    /// The pair and the index of each of the frame's collisions, in that order.
    order: Vec<([u64; 2], u32)>,
    blows: Vec<Asked>,
    slides: Vec<Asked>,
}

clone_in_place!(Collisions { random, pairs; order, blows, slides });
stored!(Pair { bodies, seen, last_blow, position, scrape });

impl Stored for Collisions {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.random);
        writer.put(&self.pairs);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut collisions = Self::new(reader.get()?);
        collisions.pairs = reader.get()?;
        if !collisions.pairs.is_sorted_by(|a, b| a.bodies < b.bodies) {
            return Err(damaged("its pairs of bodies are out of order"));
        }
        Ok(collisions)
    }
}

impl Collisions {
    pub fn new(random: Random) -> Self {
        Self { random, pairs: Vec::new(), order: Vec::new(), blows: Vec::new(), slides: Vec::new() }
    }

    /// Adds to the batch the strongest point of each pair that is struck, and the fastest of each that slides. A pair at rest
    /// costs no answer.
    pub fn gather(
        &mut self,
        world: &World,
        now: Time,
        given: &[Collision],
        batch: &mut Batch,
        stops: &mut Vec<Scrape>,
    ) {
        self.order.clear();
        self.order.extend(given.iter().map(Collision::pair).zip(0..));
        self.order.sort_unstable();
        self.update_pairs(world, now, stops);
        self.blows.clear();
        self.slides.clear();
        for points in self.order.chunk_by(|a, b| a.0 == b.0) {
            let pair = self.pairs.partition_point(|pair| pair.bodies < points[0].0);
            let greatest = |of: fn(&Collision) -> f32| {
                let each = points.iter().map(|&(_, index)| (index, of(&given[index as usize])));
                each.fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
            };
            let mut ask = |index: u32| {
                let [row, _] = given[index as usize].hits.map(|hit| batch.push_hit(hit));
                Asked { index, row, pair }
            };
            let (strongest, strength) = greatest(|collision| non_negative(collision.strength));
            if self.pairs[pair].is_struck(now, strength) {
                self.blows.push(ask(strongest));
            }
            let (fastest, slide) = greatest(Collision::scraping);
            if slide > 0.0 {
                self.slides.push(ask(fastest));
            } else {
                self.pairs[pair].stop(world, stops);
            }
        }
    }

    /// Forgets the pairs that have parted, and adds those that are new.
    fn update_pairs(&mut self, world: &World, now: Time, stops: &mut Vec<Scrape>) {
        self.pairs.retain_mut(|pair| {
            let is_given = || self.order.binary_search_by_key(&pair.bodies, |point| point.0).is_ok();
            let stays = now.seconds_since(pair.seen) < MEMORY || is_given();
            if !stays {
                pair.stop(world, stops);
            }
            stays
        });
        let known = self.pairs.len();
        for points in self.order.chunk_by(|a, b| a.0 == b.0) {
            let bodies = points[0].0;
            if self.pairs[..known].binary_search_by_key(&bodies, |pair| pair.bodies).is_err() {
                let last_blow = LastBlow::default();
                let scrape = LoopSet::default();
                self.pairs.push(Pair { bodies, seen: now, last_blow, position: DVec3::ZERO, scrape });
            }
        }
        if self.pairs.len() > known {
            self.pairs.sort_unstable_by_key(|pair| pair.bodies);
        }
    }

    /// Takes the answers to the hits that [`Collisions::gather`] added.
    pub fn apply(
        &mut self,
        now: Time,
        given: &[Collision],
        batch: &Batch,
        emitters: &mut Emitters,
        player: &mut EffectPlayer,
    ) {
        let world = player.world;
        for &Asked { index, row, .. } in &self.blows {
            let collision = &given[index as usize];
            let strength = non_negative(collision.strength);
            let answers = sides(world, batch, row, collision.hits.map(|hit| hit.impact_id()), strength);
            let normal = unit_normal(world, collision.normal);
            for (side, answer) in answers.iter().enumerate() {
                let hit = collision.hits[side].strength(strength).with(answers[1 - side].surface);
                let request = EffectRequest {
                    normal: [normal, -normal][side].into(),
                    volume: non_negative(collision.volume),
                    scale: non_negative(collision.scale),
                    pool: collision.pool,
                    channel: [Channel::First, Channel::Second][side],
                    is_mute: side == 1 && answer.effect == answers[0].effect,
                    ..EffectRequest::new(Who::Collision { index, side: side as u8 }, hit)
                };
                player.play(&request, answer, emitters.last_sounds(collision.emitter));
            }
        }
        for &Asked { index, row, pair } in &self.slides {
            let collision = &given[index as usize];
            let strength = collision.scraping();
            let [one, other] = sides(world, batch, row, [collision.scrape; 2], strength);
            let found = Mix::new([one.effect, other.effect], [1.0; 2], one.medium_effect.or(other.medium_effect));
            let pair = &mut self.pairs[pair];
            pair.position = DVec3::from(world.origin()) + Vec3::from(collision.hits[0].position()).as_dvec3();
            pair.scrape.follow(world, found, strength, Settling { now, wait: nanoseconds(SETTLE) });
        }
    }

    pub fn visit_loops(&mut self, visit: &mut dyn FnMut(DVec3, &mut LoopSet)) {
        self.pairs.iter_mut().for_each(|pair| visit(pair.position, &mut pair.scrape));
    }

    pub fn visit_running(&self, visit: &mut dyn FnMut(Running)) {
        for pair in &self.pairs {
            let owner = Owner::Pair(pair.bodies, pair.position);
            pair.scrape.told().for_each(|(channel, playing)| visit(Running { owner, channel, playing }));
        }
    }

    /// Gives the commands that start and change scrapes.
    pub fn tell_loops(&mut self, world: &World, scrapes: &mut Vec<Scrape>) {
        for Pair { bodies, position, scrape, .. } in &mut self.pairs {
            let random = || self.random.fork(bodies[0]).fork(bodies[1]);
            scrape.tell(world, random, |command| scrapes.push(scrape_of(world, *bodies, *position, command)));
        }
    }
}

/// Each side's answer, with effects that are chosen with the other's surface. Only one side has a medium's effect.
fn sides(world: &World, batch: &Batch, row: u32, impacts: [Option<ImpactId>; 2], strength: f32) -> [Answer; 2] {
    let mut answers = [row, row + 1].map(|row| batch.hit(row).answer);
    for side in 0..2 {
        let mut circumstances = Circumstances::of(&answers[side]);
        circumstances.impact = impacts[side];
        circumstances.strength = strength;
        circumstances.with = Some(answers[1 - side].surface);
        answers[side].effect = world.effect_in(answers[side].surface, &circumstances);
        answers[side].medium_effect = world.medium_effect_in(&circumstances);
    }
    if answers[0].medium_effect.is_some() {
        answers[1].medium_effect = None;
    }
    answers
}

pub(super) fn scrape_of(world: &World, bodies: [u64; 2], position: DVec3, command: LoopCommand) -> Scrape {
    let LoopCommand { channel, action, changed, playing } = command;
    let Playing { effect, strength, sound, volume, pitch, dust } = playing;
    let position = (position - DVec3::from(world.origin())).as_vec3().into();
    Scrape { bodies, channel, action, changed, position, effect, strength, sound, volume, pitch, dust }
}
