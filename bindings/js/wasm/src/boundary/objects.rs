//! The packs, worlds and frame loops that JavaScript holds by number.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::{Failure, Outcome, Read, Request, export};

pub(crate) type Object<T> = Rc<RefCell<T>>;

thread_local! {
    /// Numbers are reused. JavaScript forgets an object's number as it frees it.
    static OBJECTS: RefCell<Vec<Option<Rc<dyn Any>>>> = const { RefCell::new(Vec::new()) };
    static UNUSED: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// Keeps an object until JavaScript frees it, and gives its number.
pub(crate) fn keep<T: 'static>(object: T) -> usize {
    OBJECTS.with_borrow_mut(|objects| {
        let number = UNUSED.with_borrow_mut(Vec::pop).unwrap_or(objects.len());
        if number == objects.len() {
            objects.push(None);
        }
        objects[number] = Some(Rc::new(RefCell::new(object)));
        number
    })
}

fn release(number: usize) {
    if OBJECTS.with_borrow_mut(|objects| objects.get_mut(number)?.take()).is_some() {
        UNUSED.with_borrow_mut(|unused| unused.push(number));
    }
}

impl<T: 'static> Read<'_> for Object<T> {
    #[inline(never)]
    fn read(request: &mut Request) -> Outcome<Self> {
        let number: usize = request.read()?;
        let object = OBJECTS.with_borrow(|objects| objects.get(number)?.clone());
        let object = object.and_then(|object| object.downcast().ok());
        object.ok_or_else(|| Failure::invalid("a pack, a world or a frame loop stands where another belongs"))
    }
}

export! {
    fn object_free(number: usize) => release(number);
}
