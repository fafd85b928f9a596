//! The newest stretches of wheels' marks, which follow their receivers.

use std::collections::VecDeque;

use glam::{DAffine3, Vec3};

use super::receiver::{Move, transform_of};
use super::{Commands, SkidMark};
use crate::stored::{Reader, Stored, Writer, stored};
use crate::{Error, World};

#[derive(Clone, Copy, Debug)]
struct Kept {
    /// Where it is now.
    mark: SkidMark,
    /// The mark and the receiver's transform when it was drawn. Moves are measured from these, so errors do not add up.
    drawn: SkidMark,
    placed: DAffine3,
}

/// The newest stretches of skid marks and tracks. Each follows its receiver, and goes when the receiver does.
///
/// A frame in which the world has been edited costs some tens of nanoseconds for each.
#[derive(Debug)]
pub struct Marks {
    capacity: usize,
    kept: VecDeque<Kept>,
    /// The revision and the origin of the last frame's world.
    followed: Option<(u64, [f64; 3])>,
}

clone_in_place!(Marks { capacity, kept, followed });
stored!(SkidMark { wheel, kind, asset, receiver, from, to, normal, width, strength, first });

impl Stored for Marks {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.capacity);
        writer.put_list(&self.kept, Writer::put);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Self { capacity: reader.get()?, kept: reader.get::<Vec<Kept>>()?.into(), followed: None })
    }
}

impl Stored for Kept {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.drawn);
        writer.put(&self.placed);
        writer.put(&[self.mark.from, self.mark.to, self.mark.normal]);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let drawn = reader.get()?;
        let placed = reader.get()?;
        let [from, to, normal] = reader.get()?;
        Ok(Self { mark: SkidMark { from, to, normal, ..drawn }, drawn, placed })
    }
}

impl Marks {
    pub(super) fn new() -> Self {
        Self { capacity: 1024, kept: VecDeque::new(), followed: None }
    }

    /// The stretches to draw, oldest first, where they are now.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &SkidMark> {
        self.kept.iter().map(|kept| &kept.mark)
    }

    /// Sets how many it keeps, which is 1,024 at first. A wheel leaves at most one a frame. With 0 it is off.
    pub fn set_capacity(&mut self, stretches: usize) {
        self.capacity = stretches;
        self.keep_newest(stretches);
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.kept.clear();
    }

    pub(super) fn update(&mut self, world: &World, commands: &Commands) {
        let now = Some((world.revision(), world.origin()));
        if std::mem::replace(&mut self.followed, now) != now {
            self.kept.retain_mut(|kept| kept.follow(world));
        }
        self.add(world, commands.tracks());
        self.add(world, commands.skid_marks());
    }

    fn add(&mut self, world: &World, new: &[SkidMark]) {
        let new = &new[new.len().saturating_sub(self.capacity)..];
        self.keep_newest(self.capacity - new.len());
        for &mark in new {
            if let Some(placed) = transform_of(world, mark.receiver) {
                self.kept.push_back(Kept { mark, drawn: mark, placed });
            }
        }
    }

    fn keep_newest(&mut self, count: usize) {
        self.kept.drain(..self.kept.len().saturating_sub(count));
    }
}

impl Kept {
    /// Gives whether the receiver is still there, and has the mark at a finite position.
    fn follow(&mut self, world: &World) -> bool {
        let Some(now) = transform_of(world, self.drawn.receiver) else { return false };
        if now == self.placed {
            self.mark = self.drawn;
            return true;
        }
        let moved = Move::between(&self.placed, &now);
        let from = moved.point(self.drawn.from);
        let to = moved.point(self.drawn.to);
        let normal = Vec3::from(self.drawn.normal).as_dvec3().normalize();
        let [facing, _] = moved.turn(normal, normal.any_orthonormal_vector());
        self.mark = SkidMark { from: from.into(), to: to.into(), normal: facing.as_vec3().into(), ..self.drawn };
        from.is_finite() && to.is_finite()
    }
}
