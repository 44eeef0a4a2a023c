//! Ratings and their intervals, drawn as SVG.

use maud::{Markup, html};

use crate::arena::standings::Row;

const WIDTH: f64 = 760.0;
const LABELS: f64 = 190.0;
const ROW: f64 = 28.0;
const MAX_LABEL_CHARS: usize = 24;

pub fn ratings(rows: &[Row<'_>]) -> Markup {
    let low = rows.iter().map(|row| row.elo.low).fold(-10.0, f64::min);
    let high = rows.iter().map(|row| row.elo.high).fold(10.0, f64::max);
    let steps = [10.0, 20.0, 50.0, 100.0, 200.0, 500.0];
    let step = steps.into_iter().find(|step| (high - low) / step <= 9.0).unwrap_or(1000.0);
    let (first, last) = ((low / step).floor() as i32, (high / step).ceil() as i32);
    let x = |elo: f64| {
        (LABELS
            + (elo / step - f64::from(first)) / f64::from(last - first) * (WIDTH - LABELS - 24.0))
            .round()
    };
    let bottom = ROW * rows.len() as f64;
    html! {
        svg.plot viewBox={ "0 0 " (WIDTH) " " (bottom + ROW) } role="img" aria-label="Elo with 95% intervals" {
            @for elo in (first..=last).map(|tick| f64::from(tick) * step) {
                line.grid x1=(x(elo)) x2=(x(elo)) y1="0" y2=(bottom) {}
                text x=(x(elo)) y=(bottom + 18.0) text-anchor="middle" { (elo) }
            }
            @for (index, row) in rows.iter().enumerate() {
                @let y = ROW * (index as f64 + 0.5);
                text x=(LABELS - 14.0) y=(y + 4.0) text-anchor="end" { (row.name.chars().take(MAX_LABEL_CHARS).collect::<String>()) }
                line.interval x1=(x(row.elo.low)) x2=(x(row.elo.high)) y1=(y) y2=(y) {}
                circle.estimate cx=(x(row.elo.estimate)) cy=(y) r="5" { title { (row.elo) } }
            }
        }
    }
}
