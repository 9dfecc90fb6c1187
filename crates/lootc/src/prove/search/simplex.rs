//! The first phase of the simplex method, in exact numbers.

use super::term::weight;
use crate::number::{self, Number};

const MOST_PIVOTS: usize = 120;

/// Whether it found weights for the columns, none negative, that make the last row add up to 1
/// and every other row to 0.
pub(super) fn is_solvable(mut rows: Vec<Vec<Number>>, steps: &mut u64) -> bool {
    let (height, width) = (rows.len(), rows[0].len());
    for (index, row) in rows.iter_mut().enumerate() {
        row.push(number::truth(index + 1 == height));
    }
    // Each row starts out met by a made-up column. One more row holds how much those still carry.
    let mut basis: Vec<usize> = (width..width + height).collect();
    rows.push((0..=width).map(|column| rows.iter().fold(Number::ZERO, |sum, row| sum + &row[column])).collect());
    *steps += (height * width) as u64;
    for _ in 0..MOST_PIVOTS {
        if rows[height][width].is_zero() {
            return true;
        }
        // Always taking the first column and the first row that will do keeps it from cycling.
        let Some(column) = (0..width).find(|column| rows[height][*column] > Number::ZERO) else { break };
        let limiting = (0..height).filter(|row| rows[*row][column] > Number::ZERO);
        let Some(row) = limiting.min_by_key(|row| (&rows[*row][width] / &rows[*row][column], basis[*row])) else {
            break;
        };
        pivot(&mut rows, row, column, steps);
        basis[row] = column;
    }
    false
}

fn pivot(rows: &mut [Vec<Number>], row: usize, column: usize, steps: &mut u64) {
    let scaled: Vec<_> = rows[row].iter().map(|entry| entry / &rows[row][column]).collect();
    for other in rows.iter_mut().filter(|other| !other[column].is_zero()) {
        let factor = other[column].clone();
        for (entry, by) in other.iter_mut().zip(&scaled).filter(|(_, by)| !by.is_zero()) {
            *entry -= by * &factor;
            *steps += 2 * weight(number::bits(entry));
        }
    }
    rows[row] = scaled;
}
