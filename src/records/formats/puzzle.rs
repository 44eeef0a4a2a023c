//! A puzzle, which is one line of JSON in a suite.

use anyhow::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::move_text::parse_points;
use crate::game::{Color, Position, Setup, Size, Variant};
use crate::records::Terms;
use crate::sys::files::as_text::Scalar;

#[derive(Default, Deserialize)]
pub struct Puzzle {
    pub id: Option<Value>,
    pub rule: Option<Scalar>,
    pub size: Option<Scalar>,
    pub side: Option<Color>,
    pub black: String,
    pub white: String,
    /// The label.
    pub result: Option<String>,
}

impl Puzzle {
    /// A `rule` and a `size` as a line of JSON has them.
    pub fn stated(
        rule: &Option<Scalar>,
        size: &Option<Scalar>,
    ) -> Result<(Option<Variant>, Option<Size>)> {
        let [rule, size] = [rule, size].map(|it| it.clone().map(Scalar::into_text));
        let variant = rule.map(|it| it.parse::<Variant>()).transpose().map_err(Error::msg)?;
        Ok((variant, size.map(|it| it.parse()).transpose()?))
    }

    /// `usual` is for whichever of its terms it lacks.
    pub fn set_up(&self, usual: Terms) -> Result<(Terms, Position)> {
        let (variant, size) = Self::stated(&self.rule, &self.size)?;
        let terms = usual.stating(variant, size);
        let (black, white) = (parse_points(&self.black)?, parse_points(&self.white)?);
        let setup = Setup::of(black, white, self.side);
        Ok((terms, Position::from_setup(terms.variant.rule, terms.size, &setup)?))
    }
}
