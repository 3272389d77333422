//! A table as an SVG chart. Values are on a logarithmic scale, since one row may be a thousand times another.

use std::error::Error;

use plotters::coord::Shift;
use plotters::coord::combinators::BindKeyPoints;
use plotters::prelude::*;

use crate::table::{Axis, Table};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

const WIDTH: u32 = 860;
const LEGEND_WIDTH: u32 = 170;
const FONT: (&str, u32) = ("sans-serif", 17);
const GRID: RGBColor = RGBColor(228, 228, 228);
/// Okabe and Ito's colours, which people with colour blindness can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
];

pub fn svg(table: &Table) -> String {
    let mut svg = String::new();
    draw(table, &mut svg).expect("drawing to a string does not fail");
    svg
}

fn draw(table: &Table, svg: &mut String) -> Drawn {
    let row_height = 20 + 14 * table.columns.len();
    let height = if table.axis.is_some() { 360 } else { 70 + table.rows.len() * row_height };
    let root = SVGBackend::with_string(svg, (WIDTH, height as u32)).into_drawing_area();
    root.fill(&WHITE)?;
    let (plot, side) = root.split_horizontally(WIDTH - LEGEND_WIDTH);
    match &table.axis {
        Some(axis) => {
            lines(&plot, table, axis)?;
            legend(&side, table.rows.iter().map(|row| row.subject.algorithm))?;
        }
        None => {
            dots(&plot, table)?;
            legend(&side, table.columns.iter().map(String::as_str).filter(|_| table.columns.len() > 1))?;
        }
    }
    Ok(root.present()?)
}

/// An axis in powers of ten: its range, and its ticks at round values. There is `room` beyond the greatest value.
fn value_axis(table: &Table, room: f64) -> (std::ops::Range<f64>, Vec<f64>) {
    let values = || table.rows.iter().flat_map(|row| row.cells.iter().flatten()).map(|cell| cell.value.log10());
    let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
    let span = (most - least).max(0.7);
    let range = least - 0.06 * span..least + (1.0 + room) * span;
    let steps: &[f64] = if span > 2.6 { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let ticks = (-6..12).flat_map(|power| steps.iter().map(move |step| f64::from(power) + step.log10()));
    (range.clone(), ticks.filter(|tick| range.contains(tick)).collect())
}

/// A round value, from its logarithm.
fn tick_label(logarithm: &f64) -> String {
    format!("{:.*}", (-(logarithm + 1e-9).floor()).max(0.0) as usize, 10f64.powf(*logarithm))
}

fn value_title(table: &Table) -> String {
    format!("{} in {} (log scale)", if table.unit.per_second().is_some() { "time" } else { "size" }, table.unit.name())
}

/// A line for each algorithm.
fn lines(area: &Area, table: &Table, axis: &Axis) -> Drawn {
    let is_wide = axis.values[axis.values.len() - 1] >= 100 * axis.values[0];
    let place = |&value: &usize| if is_wide { (value as f64).log10() } else { value as f64 };
    let places: Vec<_> = axis.values.iter().map(place).collect();
    let (first, last) = (places[0], places[places.len() - 1]);
    let (margin, (range, ticks)) = (0.04 * (last - first), value_axis(table, 0.06));
    let mut chart = (ChartBuilder::on(area).margin(10).x_label_area_size(50).y_label_area_size(80))
        .build_cartesian_2d(Ticked::new(first - margin..last + margin, places.clone()), Ticked::new(range, ticks))?;
    (chart.configure_mesh().bold_line_style(GRID).light_line_style(TRANSPARENT).label_style(FONT))
        .x_label_formatter(&|&at| if is_wide { tick_label(&at) } else { at.to_string() })
        .y_label_formatter(&tick_label)
        .x_desc(format!("{}{}", axis.quantity, if is_wide { " (log scale)" } else { "" }))
        .y_desc(value_title(table))
        .draw()?;
    for (row, colour) in table.rows.iter().zip(COLOURS) {
        let points = places.iter().zip(&row.cells).filter_map(|(&at, cell)| Some((at, cell.as_ref()?.value.log10())));
        chart.draw_series(LineSeries::new(points, colour.filled().stroke_width(2)).point_size(4))?;
    }
    Ok(())
}

/// A labelled dot for each cell. Bars would mislead, since a logarithmic scale has no zero for them to start at.
fn dots(area: &Area, table: &Table) -> Drawn {
    let (count, (range, ticks)) = (table.rows.len(), value_axis(table, 0.14));
    let levels = Ticked::new(-0.5..count as f64 - 0.5, (0..count).map(|level| level as f64).collect());
    let mut chart = (ChartBuilder::on(area).margin(10).x_label_area_size(50).y_label_area_size(110))
        .build_cartesian_2d(Ticked::new(range.clone(), ticks), levels)?;
    (chart.configure_mesh().disable_y_mesh().bold_line_style(GRID).light_line_style(TRANSPARENT).label_style(FONT))
        .x_label_formatter(&tick_label)
        .y_label_formatter(&|&level| table.rows[count - 1 - level as usize].subject.algorithm.into())
        .x_desc(value_title(table))
        .draw()?;
    for (level, row) in table.rows.iter().rev().enumerate() {
        let top = level as f64 + 0.5;
        chart.draw_series(LineSeries::new([(range.start, top), (range.end, top)], GRID))?;
        for (column, (cell, colour)) in row.cells.iter().zip(COLOURS).enumerate() {
            let height = top - (column + 1) as f64 / (row.cells.len() + 1) as f64;
            chart.draw_series(cell.map(|cell| {
                EmptyElement::at((cell.value.log10(), height))
                    + Circle::new((0, 0), 5, colour.filled())
                    + Text::new(table.unit.show(cell.value), (9, -5), (FONT.0, 15))
            }))?;
        }
    }
    Ok(())
}

fn legend<'a>(area: &Area, names: impl Iterator<Item = &'a str>) -> Drawn {
    for ((name, colour), height) in names.zip(COLOURS).zip((24..).step_by(24)) {
        area.draw(&Circle::new((10, height), 5, colour.filled()))?;
        area.draw(&Text::new(name, (22, height - 6), FONT))?;
    }
    Ok(())
}

/// A linear axis with ticks at given places. plotters' own cannot be given a formatter when its values are `f64`.
struct Ticked(plotters::coord::combinators::WithKeyPoints<plotters::coord::types::RangedCoordf64>);

impl Ticked {
    fn new(range: std::ops::Range<f64>, ticks: Vec<f64>) -> Self {
        Self(range.with_key_points(ticks))
    }
}

impl Ranged for Ticked {
    type FormatOption = plotters::coord::ranged1d::DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.0.map(value, limit)
    }

    fn key_points<Hint: plotters::coord::ranged1d::KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.0.key_points(hint)
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.0.range()
    }
}
