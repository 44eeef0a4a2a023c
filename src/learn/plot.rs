//! Strength by generation, as an SVG picture.

use maud::html;

use super::generations::Generation;
use crate::arena::Elo;

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 360.0;
const MARGIN: f64 = 50.0;
const INK: &str = "#2563b0";

/// Each net's gate result, on top of the gains of the nets promoted before it.
pub fn strength(generations: &[Generation]) -> String {
    let mut best = 0.0;
    let mut rate = |generation: &Generation| {
        let (gain, base) = (generation.gain(), best);
        best += if generation.is_promoted { gain.estimate } else { 0.0 };
        Elo { estimate: base + gain.estimate, low: base + gain.low, high: base + gain.high }
    };
    let ratings: Vec<Elo> = generations.iter().map(&mut rate).collect();
    let low = ratings.iter().map(|elo| elo.low).fold(0.0, f64::min);
    let high = ratings.iter().map(|elo| elo.high).fold(10.0, f64::max);
    let step = [10.0, 20.0, 50.0, 100.0, 200.0]
        .into_iter()
        .find(|step| (high - low) / step <= 9.0)
        .unwrap_or(500.0);
    let x = |index: usize| {
        (MARGIN + (WIDTH - 2.0 * MARGIN) * (index as f64 + 0.5) / ratings.len() as f64).round()
    };
    let y = |elo: f64| (MARGIN + (HEIGHT - 2.0 * MARGIN) * (high - elo) / (high - low)).round();
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } font-family="sans-serif" font-size="13" {
            rect width=(WIDTH) height=(HEIGHT) fill="white" {}
            text x=(MARGIN) y="24" { "Elo by generation at equal nodes, summed over the gates. Hollow nets were not promoted." }
            @for elo in ((low / step).ceil() as i32..=(high / step) as i32).map(|tick| f64::from(tick) * step) {
                line x1=(MARGIN) x2=(WIDTH - MARGIN) y1=(y(elo)) y2=(y(elo)) stroke="#ddd" {}
                text x=(MARGIN - 6.0) y=(y(elo) + 4.0) text-anchor="end" { (elo) }
            }
            @for (index, (generation, elo)) in generations.iter().zip(&ratings).enumerate() {
                line x1=(x(index)) x2=(x(index)) y1=(y(elo.low)) y2=(y(elo.high)) stroke=(INK) {}
                circle cx=(x(index)) cy=(y(elo.estimate)) r="4" stroke=(INK) fill=(if generation.is_promoted { INK } else { "white" }) {
                    title { (generation) }
                }
                @if index.is_multiple_of(ratings.len() / 20 + 1) {
                    text x=(x(index)) y=(HEIGHT - MARGIN + 24.0) text-anchor="middle" { (generation.number) }
                }
            }
        }
    };
    picture.into_string() + "\n"
}
