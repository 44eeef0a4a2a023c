//! A diagram of a game's main line, with its moves numbered, for print or a web page.

use std::fmt::Write as _;

use anyhow::Result;
use quick_xml::escape::escape;

use crate::game::{Color, Point};
use crate::records::MainLine;
use crate::sys::files::printable;

/// The distance between two lines.
const STEP: usize = 32;

/// The position after `plies` moves.
pub fn draw(line: &MainLine, plies: usize) -> Result<String> {
    let (mut numbers, size) = (Vec::new(), line.terms.size);
    let position = line
        .replay(line.terms.variant.rule, plies, |number, _, point| numbers.push((point, number)))?;
    let (width, height) = (size.width(), size.height());
    let place = |at: Point| ((at.x() + 1) * STEP + STEP / 4, (height - at.y()) * STEP - STEP / 4);
    let ((left, bottom), (right, top)) =
        (place(Point::at(0, 0)), place(Point::at(width - 1, height - 1)));
    let names = line.info.names.iter().filter(|it| !it.is_empty()).map(|it| printable(it));
    let title = names.chain([line.terms.to_string()]).collect::<Vec<_>>().join(" – ");
    let (wide, high) = ((width + 1) * STEP, (height + 1) * STEP);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {wide} {high}" width="{wide}" height="{high}" role="img" font-family="sans-serif" font-size="13" text-anchor="middle">
<title>{}</title>
<rect width="{wide}" height="{high}" fill="#e8c585"/>
"##,
        escape(title)
    );
    let text = |(x, y): (usize, usize), ink: &str, words: &str| {
        format!(r#"<text x="{x}" y="{y}" dy=".35em" fill="{ink}">{words}</text>"#) + "\n"
    };
    let mut grid = String::new();
    for column in 0..width {
        let (x, _) = place(Point::at(column, 0));
        write!(grid, "M{x} {top}V{bottom}")?;
        svg += &text((x, bottom + STEP * 7 / 8), "#4a3413", &Point::at(column, 0).to_string()[..1]);
    }
    for row in 0..height {
        let (_, y) = place(Point::at(0, row));
        write!(grid, "M{left} {y}H{right}")?;
        svg += &text((left - STEP * 7 / 8, y), "#4a3413", &(row + 1).to_string());
    }
    writeln!(svg, r##"<path d="{grid}" stroke="#4a3413"/>"##)?;
    for (point, color) in size.points().filter_map(|at| Some((at, position.stone_at(at)?))) {
        let ((x, y), [fill, ink]) =
            (place(point), if color == Color::Black { ["#111", "#fff"] } else { ["#fff", "#111"] });
        writeln!(
            svg,
            r##"<circle id="{point}" cx="{x}" cy="{y}" r="15" fill="{fill}" stroke="#111"/>"##
        )?;
        if let Some(played) = numbers.iter().rfind(|it| it.0 == point) {
            svg += &text(
                (x, y),
                if numbers.last() == Some(played) { "#f43" } else { ink },
                &played.1.to_string(),
            );
        }
    }
    Ok(svg + "</svg>\n")
}
