//! The books that an engine has to hand.

use std::sync::{Arc, OnceLock};

use super::{Book, Purpose};
use crate::game::{Rule, Size, Variant};

/// A book for the 15x15 board. It is parsed only when a game calls for it.
struct Shipped {
    purpose: Purpose,
    variant: Variant,
    text: &'static str,
    parsed: OnceLock<Arc<Book>>,
}

impl Shipped {
    const fn new(purpose: Purpose, rule: Rule, is_outer_open: bool, text: &'static str) -> Self {
        Self { purpose, variant: Variant { rule, is_outer_open }, text, parsed: OnceLock::new() }
    }

    fn book(&self) -> Arc<Book> {
        let parse = || Arc::new(Book::parse(self.text).expect("the tests read the embedded books"));
        self.parsed.get_or_init(parse).clone()
    }
}

static SHIPPED: [Shipped; 3] = [
    Shipped::new(
        Purpose::Moves,
        Rule::Freestyle,
        true,
        include_str!("../../assets/outer-open.book"),
    ),
    Shipped::new(
        Purpose::Offers,
        Rule::Freestyle,
        false,
        include_str!("../../assets/swap2-freestyle.book"),
    ),
    Shipped::new(
        Purpose::Offers,
        Rule::Standard,
        false,
        include_str!("../../assets/swap2-standard.book"),
    ),
];

#[derive(Clone, Debug, Default)]
pub enum Shelf {
    #[default]
    Shipped,
    Only(Arc<Book>),
    Empty,
}

impl Shelf {
    pub fn find(&self, purpose: Purpose, variant: Variant, size: Size) -> Option<Arc<Book>> {
        // Whether an overline wins makes no difference to Outer-Open's first few moves.
        let is_like_outer_open = variant.is_outer_open && variant.rule == Rule::Standard;
        let suits = |made_for: Variant| {
            made_for == variant || (is_like_outer_open && made_for == Variant::OUTER_OPEN)
        };
        let book = match self {
            Self::Shipped => SHIPPED
                .iter()
                .find(|shipped| shipped.purpose == purpose && suits(shipped.variant))?
                .book(),
            Self::Only(book) => book.clone(),
            Self::Empty => return None,
        };
        let terms = book.terms;
        (terms.purpose == purpose && terms.size == size && suits(terms.variant)).then_some(book)
    }
}
