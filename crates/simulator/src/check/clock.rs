//! Vector clocks that share their structure.
//!
//! A clock maps each thread to how much of its past is known. In a chain of atomics every clock is
//! the last one plus a little, so they are Patricia trees, and a join costs only their difference.

use std::rc::Rc;

#[derive(Clone, Default)]
pub(crate) struct Clock(Option<Rc<Node>>);

enum Node {
    Leaf {
        key: u64,
        time: u32,
    },
    /// All keys below agree with `prefix` above `bit`, and go left or right by `bit`.
    Branch {
        prefix: u64,
        bit: u64,
        children: [Rc<Node>; 2],
    },
}

impl Clock {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, wanted: u64) -> u32 {
        let Some(mut node) = self.0.as_deref() else { return 0 };
        loop {
            match node {
                Node::Leaf { key, time } => return if *key == wanted { *time } else { 0 },
                Node::Branch { bit, children, .. } => {
                    node = &children[usize::from(wanted & bit != 0)]
                }
            }
        }
    }

    pub fn raise(&mut self, key: u64, time: u32) {
        if self.get(key) < time {
            self.join(&Self(Some(Rc::new(Node::Leaf { key, time }))));
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.0 = match (&self.0, &other.0) {
            (Some(a), Some(b)) => Some(union(a, b)),
            (a, b) => a.as_ref().or(b.as_ref()).cloned(),
        };
    }
}

/// Remembers its last join, since the lanes of a warp often make the very same one.
#[derive(Default)]
pub(super) struct Joiner {
    operands: [Clock; 2],
    result: Clock,
}

impl Joiner {
    pub fn join(&mut self, into: &mut Clock, other: &Clock) {
        let root = |clock: &Clock| clock.0.as_ref().map(Rc::as_ptr);
        if self.operands.each_ref().map(root) != [&*into, other].map(root) {
            self.operands = [into.clone(), other.clone()];
            self.result = into.clone();
            self.result.join(other);
        }
        *into = self.result.clone();
    }
}

/// A node's prefix and branching bit. A leaf branches below every bit.
fn shape(node: &Node) -> (u64, u64) {
    match *node {
        Node::Leaf { key, .. } => (key, 0),
        Node::Branch { prefix, bit, .. } => (prefix, bit),
    }
}

/// Returns one of its arguments wherever it can, which is what keeps the structure shared.
fn union(a: &Rc<Node>, b: &Rc<Node>) -> Rc<Node> {
    if Rc::ptr_eq(a, b) {
        return a.clone();
    }
    let ((prefix, bit), (other_prefix, other_bit)) = (shape(a), shape(b));
    if other_bit > bit {
        return union(b, a);
    }
    let split = (prefix ^ other_prefix).checked_ilog2().map_or(0, |highest| 1 << highest);
    let children = match (&**a, &**b) {
        _ if split > bit => {
            let children =
                if prefix & split == 0 { [a.clone(), b.clone()] } else { [b.clone(), a.clone()] };
            return Rc::new(Node::Branch { prefix, bit: split, children });
        }
        (Node::Leaf { time, .. }, Node::Leaf { time: other, .. }) => {
            return if time > other { a } else { b }.clone();
        }
        (Node::Branch { children: ours, .. }, Node::Branch { children: theirs, .. })
            if bit == other_bit =>
        {
            [union(&ours[0], &theirs[0]), union(&ours[1], &theirs[1])]
        }
        (Node::Branch { children, .. }, _) => {
            let (mut children, side) = (children.clone(), usize::from(other_prefix & bit != 0));
            children[side] = union(&children[side], b);
            children
        }
        (Node::Leaf { .. }, Node::Branch { .. }) => unreachable!("a branch has the higher bit"),
    };
    let is_same = |node: &&Rc<Node>| match &***node {
        Node::Branch { children: old, .. } => {
            old.iter().zip(&children).all(|(x, y)| Rc::ptr_eq(x, y))
        }
        Node::Leaf { .. } => false,
    };
    match [b, a].into_iter().find(is_same) {
        Some(node) => node.clone(),
        None => Rc::new(Node::Branch { prefix, bit, children }),
    }
}

#[cfg(test)]
mod tests {
    use super::Clock;
    use std::collections::BTreeMap;

    #[test]
    fn joins_agree_with_a_plain_map() {
        let mut seed = 1u64;
        let mut random = |below: u64| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 33) % below
        };
        let mut clocks = vec![(Clock::default(), BTreeMap::new()); 16];
        for _ in 0..2000 {
            let (other, other_map) = clocks[random(16) as usize].clone();
            let (clock, map) = &mut clocks[random(16) as usize];
            let (key, time) = (random(40) << random(30), random(1000) as u32 + 1);
            clock.raise(key, time);
            clock.join(&other);
            for (key, time) in other_map.into_iter().chain([(key, time)]) {
                map.insert(key, time.max(*map.get(&key).unwrap_or(&0)));
            }
            assert!(map.iter().all(|(key, time)| clock.get(*key) == *time));
            assert_eq!(clock.get(u64::MAX), 0);
        }
    }
}
