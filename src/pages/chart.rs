//! Charts as SVG: two axes, and lines, dots and labels placed in their units.

use std::ops::RangeInclusive;

use maud::{Markup, html};

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 14.0;
/// The room for a line of text, and for one of its characters.
const LINE_HEIGHT: f64 = 22.0;
const CHAR_WIDTH: f64 = 7.5;
const MOST_TICKS: f64 = 9.0;

pub struct Axis {
    range: RangeInclusive<f64>,
    ticks: Vec<(f64, String)>,
    has_grid: bool,
}

impl Axis {
    pub fn labelled(
        range: RangeInclusive<f64>,
        ticks: impl IntoIterator<Item = (f64, String)>,
    ) -> Self {
        Self { range, ticks: ticks.into_iter().collect(), has_grid: false }
    }

    /// An axis that holds all of `values`, with a grid line at each round, whole number.
    pub fn spanning(values: impl IntoIterator<Item = f64>) -> Self {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) =
            values.into_iter().filter(|value| value.is_finite()).fold((0.0, 1.0), widen);
        let steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
        let step = steps.into_iter().find(|step| (high - low) / step <= MOST_TICKS).unwrap_or(1.0);
        let (first, last) = ((low / step).floor() as i32, (high / step).ceil() as i32);
        let at = |tick: i32| f64::from(tick) * step;
        let ticks = (first..=last).map(|tick| (at(tick), at(tick).to_string()));
        Self::labelled(at(first)..=at(last), ticks).with_grid()
    }

    pub fn with_grid(self) -> Self {
        Self { has_grid: true, ..self }
    }

    /// How far along the axis `value` is, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        (value - self.range.start()) / (self.range.end() - self.range.start())
    }
}

#[derive(Clone, Copy)]
pub enum Ink {
    Blue,
    Red,
}

impl Ink {
    fn color(self) -> &'static str {
        match self {
            Self::Blue => "#2f6fde",
            Self::Red => "#e0261b",
        }
    }
}

pub struct Dot {
    pub at: (f64, f64),
    pub ink: Ink,
    pub radius: u8,
    pub tooltip: Option<String>,
    /// The move that a click goes to, in a page with a board.
    pub ply: Option<usize>,
}

impl Dot {
    pub fn at(at: (f64, f64)) -> Self {
        Self { at, ink: Ink::Blue, radius: 4, tooltip: None, ply: None }
    }
}

pub struct Chart {
    x: Axis,
    y: Axis,
    /// The plotting area's left edge, which leaves room for the labels, and its height.
    left: f64,
    height: f64,
    marks: Vec<Markup>,
}

impl Chart {
    pub fn new(x: Axis, y: Axis, height: f64) -> Self {
        let longest = y.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0);
        Self { x, y, left: 2.0 * MARGIN + CHAR_WIDTH * longest as f64, height, marks: Vec::new() }
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = (f64, f64)>, ink: Ink) {
        self.stroke(points, ink, None);
    }

    pub fn dashed_line(&mut self, points: impl IntoIterator<Item = (f64, f64)>, ink: Ink) {
        self.stroke(points, ink, Some("5 5"));
    }

    pub fn dot(&mut self, Dot { at: (x, y), ink, radius, tooltip, ply }: Dot) {
        self.marks.push(html! {
            circle cx=(self.across(x)) cy=(self.down(y)) r=(radius) stroke=(ink.color())
                fill=(ink.color()) data-ply=[ply] {
                @if let Some(tooltip) = tooltip { title { (tooltip) } }
            }
        });
    }

    pub fn label(&mut self, (x, y): (f64, f64), text: &str, ink: Ink) {
        let (x, y) = (self.across(x), self.down(y));
        self.marks.push(html! { text x=(x) y=(y) fill=(ink.color()) { (text) } });
    }

    /// For a page, whose text colour it takes. Screen readers say `description`.
    pub fn to_markup(&self, description: &str) -> Markup {
        html! {
            svg.plot viewBox={ "0 0 " (WIDTH) " " (self.full_height()) } role="img" aria-label=(description) {
                (self.body())
            }
        }
    }

    /// A file of its own, on white, with `caption` on top.
    pub fn to_file(&self, caption: &str) -> String {
        let height = self.full_height() + LINE_HEIGHT + MARGIN;
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) } font-family="sans-serif" font-size="13" {
                rect width=(WIDTH) height=(height) fill="white" {}
                text x=(MARGIN) y=(LINE_HEIGHT) { (caption) }
                g transform={ "translate(0 " (LINE_HEIGHT + MARGIN) ")" } { (self.body()) }
            }
        };
        picture.into_string() + "\n"
    }

    fn body(&self) -> Markup {
        let (right, bottom) = (self.across(*self.x.range.end()), MARGIN + self.height);
        html! {
            @for (value, label) in &self.x.ticks {
                @let x = self.across(*value);
                @if self.x.has_grid { line x1=(x) x2=(x) y1=(MARGIN) y2=(bottom) stroke="#8884" {} }
                text x=(x) y=(bottom + LINE_HEIGHT) text-anchor="middle" fill="currentColor" { (label) }
            }
            @for (value, label) in &self.y.ticks {
                @let y = self.down(*value);
                @if self.y.has_grid { line x1=(self.left) x2=(right) y1=(y) y2=(y) stroke="#8884" {} }
                text x=(self.left - MARGIN) y=(y + 4.0) text-anchor="end" fill="currentColor" { (label) }
            }
            @for mark in &self.marks { (mark) }
        }
    }

    fn stroke(
        &mut self,
        points: impl IntoIterator<Item = (f64, f64)>,
        ink: Ink,
        dashes: Option<&str>,
    ) {
        let place = |(x, y)| format!("{},{}", self.across(x), self.down(y));
        let points = points.into_iter().map(place).collect::<Vec<_>>().join(" ");
        self.marks.push(html! {
            polyline points=(points) fill="none" stroke=(ink.color()) stroke-width="2" stroke-dasharray=[dashes] {}
        });
    }

    fn full_height(&self) -> f64 {
        self.height + 2.0 * MARGIN + if self.x.ticks.is_empty() { 0.0 } else { LINE_HEIGHT }
    }

    fn across(&self, x: f64) -> f64 {
        (self.left + (WIDTH - self.left - 2.0 * MARGIN) * self.x.share(x)).round()
    }

    fn down(&self, y: f64) -> f64 {
        (MARGIN + self.height * (1.0 - self.y.share(y))).round()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_ends_on_round_numbers_beyond_its_values() {
        let labels = |values: [f64; 2]| {
            let ticks = Axis::spanning(values).ticks.into_iter().map(|(_, label)| label);
            ticks.collect::<Vec<_>>().join(" ")
        };
        assert_eq!(labels([-130.0, 260.0]), "-150 -100 -50 0 50 100 150 200 250 300");
        assert_eq!(labels([f64::NAN, f64::INFINITY]), "0 1");
    }

    #[test]
    fn the_ends_of_the_axes_are_the_corners_and_text_stays_text() {
        let axis = || Axis::labelled(0.0..=10.0, []);
        let mut chart = Chart::new(axis(), axis(), 100.0);
        chart.line([(0.0, 0.0), (10.0, 10.0)], Ink::Blue);
        chart.dot(Dot { tooltip: Some("<b>".to_owned()), ..Dot::at((5.0, 5.0)) });
        let svg = chart.to_markup("").into_string();
        assert!(svg.contains(r#"points="28,114 732,14""#) && svg.contains("&lt;b&gt;"), "{svg}");
    }
}
