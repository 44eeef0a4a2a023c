//! The books that an engine has to hand.

use std::sync::Arc;

use anyhow::Result;

use super::{Book, Purpose};
use crate::game::{OpeningRule, Point, Rule, Size, Variant};

/// A book for the 15x15 board, as text.
struct Shipped {
    purpose: Purpose,
    variant: Variant,
    text: &'static str,
}

impl Shipped {
    const fn new(purpose: Purpose, rule: Rule, opening: OpeningRule, text: &'static str) -> Self {
        Self { purpose, variant: Variant { rule, opening }, text }
    }
}

static SHIPPED: [Shipped; 3] = [
    Shipped::new(
        Purpose::Moves,
        Rule::Freestyle,
        OpeningRule::OuterOpen,
        include_str!("../../../assets/outer-open.book"),
    ),
    Shipped::new(
        Purpose::Offers,
        Rule::Freestyle,
        OpeningRule::Free,
        include_str!("../../../assets/swap2-freestyle.book"),
    ),
    Shipped::new(
        Purpose::Offers,
        Rule::Standard,
        OpeningRule::Free,
        include_str!("../../../assets/swap2-standard.book"),
    ),
];

#[derive(Clone, Debug, Default)]
pub enum BookSource {
    #[default]
    Shipped,
    Only(Arc<Book>),
    Empty,
}

impl BookSource {
    pub fn find(&self, purpose: Purpose, variant: Variant, size: Size) -> Option<Arc<Book>> {
        self.open(purpose, variant, size, Book::parse)
    }

    /// A book of moves, or at least the part of it that follows `moves`.
    pub fn find_after(&self, moves: &[Point], variant: Variant, size: Size) -> Option<Arc<Book>> {
        self.open(Purpose::Moves, variant, size, |text| Book::parse_after(text, moves))
    }

    fn open(
        &self,
        purpose: Purpose,
        variant: Variant,
        size: Size,
        parse: impl Fn(&str) -> Result<Book>,
    ) -> Option<Arc<Book>> {
        // Whether an overline wins makes no difference to Outer-Open's first few moves.
        let is_like_outer_open = variant.opening.starts_outside() && variant.rule == Rule::Standard;
        let suits = |made_for: Variant| {
            made_for == variant || (is_like_outer_open && made_for == Variant::OUTER_OPEN)
        };
        let book = match self {
            Self::Shipped if size == Size::default() => {
                let is_wanted = |each: &&Shipped| each.purpose == purpose && suits(each.variant);
                let book = parse(SHIPPED.iter().find(is_wanted)?.text);
                Arc::new(book.expect("the tests read the embedded books"))
            }
            Self::Only(book) => book.clone(),
            Self::Shipped | Self::Empty => return None,
        };
        let terms = book.terms;
        (terms.purpose == purpose && terms.size == size && suits(terms.variant)).then_some(book)
    }
}
