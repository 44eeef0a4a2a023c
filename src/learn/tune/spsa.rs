//! Tuning options by SPSA: each pair of games or searches sets all of them a step up or down at random against
//! the opposite steps, and they all move a little towards the winner.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arena::stats::ratings::Z_95;
use crate::engine::{OptionError, options::specs};
use crate::sys::files::read_versioned;
use crate::sys::recipe::{Recipe, Rerun};

/// Version 1 lacks `noise`, and version 2 lacks `recipe`.
const VERSION: u32 = 3;
/// A parameter's step, as a share of its start, where none is given.
const USUAL_STEP: f64 = 0.25;
/// Pure noise moves a parameter about this many steps over a whole run, whatever its length. More
/// would wander, and less would not get far.
const DRIFT: f64 = 1.0;
/// The gain falls in a line to this share of its first value.
const LAST_GAIN: f64 = 0.1;

/// One option under tuning. Its text form is `NAME[=START][:STEP]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub start: f64,
    step: f64,
    range: (f64, f64),
    is_whole: bool,
}

impl Parameter {
    /// An option of Mizi's. What `text` leaves out is as it was among the `earlier` ones, if it was.
    pub fn of_mizi(text: &str, earlier: &[Self]) -> Result<Self> {
        let (text, step) =
            text.split_once(':').map_or((text, None), |(text, step)| (text, Some(step)));
        let (name, start) =
            text.split_once('=').map_or((text, None), |(name, start)| (name, Some(start)));
        let spec = specs().find(|spec| spec.name.eq_ignore_ascii_case(name));
        let spec = spec.ok_or_else(|| OptionError::Unknown(name.to_owned()))?;
        let Some((range, is_whole)) = spec.field.numbers() else {
            bail!("option {name} is not a number")
        };
        let earlier = earlier.iter().find(|it| it.name == spec.name);
        let usual = earlier.map_or(spec.default.parse().ok(), |it| Some(it.start));
        let start =
            start.map_or(usual, |start| start.parse().ok()).filter(|start| range.contains(start));
        let start: f64 = start.with_context(|| format!("option {name} takes {}", spec.field))?;
        let usual = (start * USUAL_STEP).max(if is_whole { 1.0 } else { 0.0 });
        let step = step
            .map_or(Some(earlier.map_or(usual, |it| it.step)), |step| step.parse().ok())
            .filter(|step| step.is_normal() && *step > 0.0);
        let step = step.with_context(|| format!("give {name} a step above 0, as {name}:0.1"))?;
        Ok(Self { name: spec.name.to_owned(), start, step, range: range.into_inner(), is_whole })
    }

    /// An option of some other brain, as `NAME=START:STEP` with an optional `:MIN..MAX`. It takes
    /// whole numbers if START and STEP are written as such.
    pub fn of_any_brain(text: &str) -> Result<Self> {
        let parse = || {
            let (name, numbers) = text.split_once('=')?;
            let mut fields = numbers.splitn(3, ':');
            let (start, step) = (fields.next()?, fields.next()?);
            let is_whole = [start, step].iter().all(|number| number.parse::<i64>().is_ok());
            let (low, high) =
                fields.next().map_or(Some(("", "")), |range| range.split_once(".."))?;
            let bound =
                |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
            let range = (bound(low, f64::MIN)?, bound(high, f64::MAX)?);
            let (start, step): (f64, f64) = (start.parse().ok()?, step.parse().ok()?);
            let is_name =
                !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || c.is_control());
            let is_finite = [range.0, range.1].iter().all(|bound| bound.is_finite());
            (is_name
                && is_finite
                && step.is_normal()
                && step > 0.0
                && (range.0..=range.1).contains(&start))
            .then(|| Self { name: name.to_owned(), start, step, range, is_whole })
        };
        parse()
            .context("give another brain's option as NAME=START:STEP, or NAME=START:STEP:MIN..MAX")
    }

    fn within_range(&self, value: f64) -> f64 {
        value.max(self.range.0).min(self.range.1)
    }

    /// `value` as the option takes it.
    pub fn setting(&self, value: f64) -> String {
        format!("{:.*}", if self.is_whole { 0 } else { self.decimals() }, self.within_range(value))
    }

    fn decimals(&self) -> usize {
        (2.0 - self.step.log10().floor()).clamp(0.0, 6.0) as usize
    }
}

/// For each parameter, 1 if the first side of a pair has it a step up, and -1 if a step down.
pub type Signs = Vec<f64>;

/// A run, as its file holds it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spsa {
    version: u32,
    /// The clock, the rule and the other options, in words.
    conditions: String,
    #[serde(rename = "knobs")]
    pub parameters: Vec<Parameter>,
    pub pairs: u64,
    pub played: u64,
    pub values: Vec<f64>,
    /// The variance, in steps, that the results so far would give a value that made no difference.
    noise: Option<f64>,
    #[serde(default)]
    pub recipe: Recipe,
}

impl Spsa {
    pub fn new(parameters: Vec<Parameter>, pairs: u64, conditions: String) -> Result<Self> {
        for (index, parameter) in parameters.iter().enumerate() {
            ensure!(
                parameters[..index].iter().all(|other| other.name != parameter.name),
                "{} is given twice",
                parameter.name
            );
        }
        let values = parameters.iter().map(|parameter| parameter.start).collect();
        Ok(Self {
            version: VERSION,
            conditions,
            parameters,
            pairs,
            played: 0,
            values,
            noise: Some(0.0),
            recipe: Recipe::default(),
        })
    }

    pub fn read(path: &Path) -> Result<(Recipe, Self)> {
        let saved: Self = read_versioned(path, VERSION)?;
        ensure!(saved.values.len() == saved.parameters.len(), "{} is damaged", path.display());
        Ok((saved.recipe.clone(), saved))
    }

    /// The `saved` run, which has to be this one further on, or a shorter one.
    pub fn resumed(self, saved: Self, rerun: &mut Rerun) -> Self {
        let steps = |run: &Self| -> BTreeMap<_, _> {
            run.parameters
                .iter()
                .map(|it| (it.name.clone(), json!({ "start": it.start, "step": it.step })))
                .collect()
        };
        rerun.compare("", steps(&saved), steps(&self));
        rerun.same("the play", &saved.conditions, (saved.version < 3).then_some(&self.conditions));
        // Between equals that draw no game, the mean square of a pair's lead is 2.
        let usual_noise = || (0..saved.played).map(|pair| 2.0 * saved.gain(pair).powi(2)).sum();
        let noise = Some(saved.noise.unwrap_or_else(usual_noise));
        Self { version: VERSION, pairs: self.pairs.max(saved.played), noise, ..saved }
    }

    pub fn draw_signs(&self, rng: &mut impl Rng) -> Signs {
        self.parameters.iter().map(|_| if rng.random() { 1.0 } else { -1.0 }).collect()
    }

    /// The values of the two sides of a pair.
    pub fn sides(&self, signs: &Signs) -> [Vec<f64>; 2] {
        [1.0, -1.0].map(|side| {
            let each = self.parameters.iter().zip(&self.values).zip(signs);
            each.map(|((parameter, value), sign)| {
                parameter.within_range(value + side * sign * parameter.step)
            })
            .collect()
        })
    }

    /// Takes in a pair in which the first side had a `lead` from -2 to 2: in games, the half points
    /// that it made above an even share.
    pub fn learn(&mut self, signs: &Signs, lead: f64) {
        let gain = self.gain(self.played);
        *self.noise.get_or_insert(0.0) += (gain * lead).powi(2);
        for ((parameter, value), sign) in self.parameters.iter().zip(&mut self.values).zip(signs) {
            *value = parameter.within_range(*value + gain * lead * sign * parameter.step);
        }
        self.played += 1;
    }

    fn gain(&self, pair: u64) -> f64 {
        let done = pair as f64 / self.pairs as f64;
        2.0 * DRIFT / (self.pairs as f64).sqrt() * (1.0 - (1.0 - LAST_GAIN) * done)
    }

    /// How far luck alone moves a parameter, 95 times in 100.
    fn uncertainty(&self, parameter: &Parameter) -> f64 {
        Z_95 * self.noise.unwrap_or_default().sqrt() * parameter.step
    }
}

impl fmt::Display for Spsa {
    /// As lines for `mizi.conf`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# After {} of {} pairs at {}", self.played, self.pairs, self.conditions)?;
        self.parameters.iter().zip(&self.values).try_for_each(|(parameter, &value)| {
            let (moved, luck) = (value - parameter.start, self.uncertainty(parameter));
            let verdict = if moved.abs() > luck { "beyond" } else { "within" };
            let (name, decimals) = (&parameter.name, parameter.decimals());
            writeln!(f, "# {name} moved by {moved:+.decimals$}, {verdict} the uncertainty of ±{luck:.decimals$} (95%)")?;
            writeln!(f, "{name} {}", parameter.setting(value))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::naive::rng;

    #[test]
    fn it_finds_a_noisy_optimum_and_keeps_to_the_range() {
        let parameters = ["exploration=2:0.4", "vcf_nodes=100:40", "doubt=0.7:0.1"]
            .map(|text| Parameter::of_mizi(text, &[]).unwrap());
        // A step away from the best costs 10 Elo, and the best doubt is out of range.
        let elo = |x: &[f64]| {
            -10.0
                * (((x[0] - 1.0) / 0.4).powi(2)
                    + ((x[1] - 200.0) / 40.0).powi(2)
                    + ((x[2] - 1.1) / 0.1).powi(2))
        };
        let (mut spsa, rng) =
            (Spsa::new(parameters.into(), 4000, String::new()).unwrap(), &mut rng(1));
        while spsa.played < spsa.pairs {
            let signs = spsa.draw_signs(rng);
            let [first, second] = spsa.sides(&signs).map(|values| elo(&values));
            let chance = 1.0 / (1.0 + 10_f64.powf((second - first) / 400.0));
            spsa.learn(
                &signs,
                (0..2).map(|_| if rng.random_bool(chance) { 1.0 } else { -1.0 }).sum(),
            );
        }
        let [exploration, nodes, doubt] = spsa.values[..] else { unreachable!() };
        assert!(
            (exploration - 1.0).abs() < 0.3
                && (nodes - 200.0).abs() < 30.0
                && (0.9..=1.0).contains(&doubt),
            "{spsa}"
        );
    }

    #[test]
    fn luck_moves_a_value_past_its_uncertainty_5_times_in_100() {
        let rng = &mut rng(2);
        let is_outside = |_: &usize| {
            let parameter = Parameter::of_any_brain("idle=0:1.0").unwrap();
            let mut spsa = Spsa::new(vec![parameter.clone()], 200, String::new()).unwrap();
            while spsa.played < spsa.pairs {
                spsa.learn(&spsa.draw_signs(rng), rng.random_range(-2..=2).into());
            }
            spsa.values[0].abs() > spsa.uncertainty(&parameter)
        };
        assert!((30..=70).contains(&(0..1000).filter(is_outside).count()));
    }

    #[test]
    fn a_parameter_is_a_number_with_a_step() {
        for (text, fault) in [
            ("search", "option search is not a number"),
            ("doubt=2", "option doubt takes 0.0 to 1.0"),
            ("doubt=0", "give doubt a step above 0, as doubt:0.1"),
            ("doubt:NaN", "give doubt a step above 0, as doubt:0.1"),
            ("luck", "there is no option \"luck\""),
        ] {
            assert_eq!(Parameter::of_mizi(text, &[]).unwrap_err().to_string(), fault);
        }
    }
}
