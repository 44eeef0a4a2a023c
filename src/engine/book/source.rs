//! The books that an engine has to hand.

use std::sync::{Arc, LazyLock};

use super::{BookText, Purpose};
use crate::game::{Rule, Size, Variant};

type Shipped = LazyLock<Arc<BookText>>;

static OUTER_OPEN: Shipped = Shipped::new(|| open(include_str!("../../../assets/outer-open.book")));
static FREESTYLE_OFFERS: Shipped =
    Shipped::new(|| open(include_str!("../../../assets/swap2-freestyle.book")));
static STANDARD_OFFERS: Shipped =
    Shipped::new(|| open(include_str!("../../../assets/swap2-standard.book")));

fn open(text: &'static str) -> Arc<BookText> {
    BookText::new(text.into()).expect("the tests read the embedded books").into()
}

#[derive(Clone, Debug, Default)]
pub enum BookSource {
    #[default]
    Shipped,
    Only(Arc<BookText>),
    Empty,
}

impl BookSource {
    pub fn find(&self, purpose: Purpose, variant: Variant, size: Size) -> Option<&BookText> {
        let book: &BookText = match (self, purpose) {
            (Self::Only(book), _) => book,
            (Self::Shipped, Purpose::Moves) if variant.opening.starts_outside() => &OUTER_OPEN,
            (Self::Shipped, Purpose::Offers) if variant.rule == Rule::Standard => &STANDARD_OFFERS,
            (Self::Shipped, Purpose::Offers) => &FREESTYLE_OFFERS,
            _ => return None,
        };
        // Whether an overline wins makes no difference to Outer-Open's first few moves.
        let is_like_outer_open = variant.opening.starts_outside() && variant.rule == Rule::Standard;
        let made_for = book.terms.variant;
        let suits = made_for == variant || (is_like_outer_open && made_for == Variant::OUTER_OPEN);
        (book.terms.purpose == purpose && book.terms.size == size && suits).then_some(book)
    }
}
