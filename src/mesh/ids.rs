//! Handles into a mesh's arrays. They mean nothing to any other mesh, and are never stored.

use std::num::NonZeroU32;
use std::ops::BitOr;

use crate::scene::Barrier;

macro_rules! handle {
    ($name:ident) => {
        /// Holds its index plus one, so that an `Option` of it takes no more room.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            #[inline]
            pub fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}

handle!(VertexId);
handle!(EdgeId);
handle!(TriangleId);

impl EdgeId {
    #[inline]
    pub fn triangle(self) -> TriangleId {
        TriangleId::new(self.index() / 3)
    }

    /// The next half-edge anticlockwise round the same triangle.
    #[inline]
    pub fn next(self) -> Self {
        let index = self.index();
        Self::new(index + 1 - 3 * usize::from(index % 3 == 2))
    }

    #[inline]
    pub fn previous(self) -> Self {
        let index = self.index();
        Self::new(index + 3 * usize::from(index.is_multiple_of(3)) - 1)
    }
}

impl TriangleId {
    #[inline]
    pub fn edges(self) -> [EdgeId; 3] {
        [0, 1, 2].map(|corner| EdgeId::new(3 * self.index() + corner))
    }
}

/// What stands on an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EdgeFlags(u8);

impl EdgeFlags {
    pub const OPEN: Self = Self(0);
    pub const STOPS_WALKING: Self = Self(1);
    pub const STOPS_SIGHT: Self = Self(2);
    pub const SOLID: Self = Self(3);

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for EdgeFlags {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl From<Barrier> for EdgeFlags {
    fn from(barrier: Barrier) -> Self {
        match barrier {
            Barrier::Solid | Barrier::ClosedDoor => Self::SOLID,
            Barrier::OpenDoor => Self::OPEN,
            Barrier::StopsWalking => Self::STOPS_WALKING,
            Barrier::StopsSight => Self::STOPS_SIGHT,
        }
    }
}
