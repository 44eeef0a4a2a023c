//! The yardstick's losses against the work done, as an SVG picture.

use super::history::{History, Measure};
use crate::pages::chart::{Axis, Chart, Dot, Ink};

/// Both losses fit one axis as changes from the run's first net. `None` before that is measured.
pub fn yardstick(History { origin, generations, .. }: &History) -> Option<String> {
    let origin = (*origin)?;
    let averaged =
        Vec::from_iter([origin].into_iter().chain(generations.iter().flat_map(|it| it.averaged)));
    let annealed = Vec::from_iter(generations.iter().flat_map(|it| it.annealed));
    let places = |measure: &Measure| {
        [measure.value / origin.value, measure.policy / origin.policy]
            .map(|ratio| (measure.core_hours - origin.core_hours, 100.0 * (ratio - 1.0)))
    };
    let all = || averaged.iter().chain(&annealed).flat_map(places);
    let mut chart = Chart::new(
        Axis::spanning(all().map(|at| at.0)),
        Axis::spanning(all().map(|at| at.1)),
        300.0,
    );
    for (index, ink) in [Ink::Blue, Ink::Red].into_iter().enumerate() {
        chart.line(averaged.iter().map(|measure| places(measure)[index]), ink);
        for measure in &annealed {
            let tooltip = Some(measure.to_string());
            chart.dot(Dot { ink, tooltip, ..Dot::at(places(measure)[index]) });
        }
    }
    Some(chart.to_file(
        "Change in yardstick loss (%) by core-hours of this run: value in blue, policy in red. Dots are annealed nets.",
    ))
}
