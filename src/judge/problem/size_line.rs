//! The line with which each case gives its own grid.

use super::template::{NumberTemplate, Placeholder};
use crate::game::Size;

/// The size of a grid, and how many in a row end its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub size: Size,
    pub line: u8,
}

impl Shape {
    fn value(self, placeholder: Placeholder) -> usize {
        match placeholder {
            Placeholder::Line => self.line.into(),
            Placeholder::Columns => self.size.columns(),
            _ => self.size.rows(),
        }
    }
}

/// How that line is written, and what it may say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SizeLine {
    pub template: NumberTemplate,
    /// The allowed shapes, from the smallest to the largest. There is at least one.
    pub shapes: Vec<Shape>,
}

impl SizeLine {
    pub fn write(&self, shape: Shape) -> String {
        self.template.render(|placeholder| shape.value(placeholder))
    }

    /// The allowed shape that `line` gives, whatever its white space.
    pub fn read(&self, line: &[u8]) -> Option<Shape> {
        let mut given = Vec::new();
        self.template
            .read(line, usize::MAX, |name, number| given.push((name, number)))
            .filter(|rest| rest.is_empty())?;
        self.shapes
            .iter()
            .copied()
            .find(|shape| given.iter().all(|&(name, number)| shape.value(name) == number))
    }

    /// The smallest shape and the largest.
    pub fn limits(&self) -> [Shape; 2] {
        [self.shapes[0], self.shapes[self.shapes.len() - 1]]
    }
}
