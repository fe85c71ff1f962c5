//! The little dense linear algebra that the intervals need. Every sum has a fixed order, so the
//! results are the same on any processor.

/// Rows that are worked on together, so that each other row is fetched from memory once for all.
const BLOCK: usize = 16;

/// A square matrix, stored row by row.
pub struct Matrix {
    size: usize,
    entries: Vec<f64>,
}

impl Matrix {
    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
        Matrix { size, entries: (0..size * size).map(|index| entry(index / size, index % size)).collect() }
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.size..][..self.size]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.entries[row * self.size..][..self.size]
    }

    fn at(&mut self, row: usize, column: usize) -> &mut f64 {
        &mut self.entries[row * self.size + column]
    }

    /// Adds `weight * (x[one] - x[other])²` to the quadratic form.
    pub fn add_link(&mut self, [one, other]: [usize; 2], weight: f64) {
        for (row, column) in [(one, other), (other, one)] {
            *self.at(row, row) += weight;
            *self.at(row, column) -= weight;
        }
    }

    pub fn times_symmetric(&self, other: &Matrix) -> Matrix {
        let mut product = Matrix::from_fn(self.size, |_, _| 0.0);
        for_each_cell(self.size, |row, column| {
            *product.at(row, column) = dot(self.row(row), other.row(column))
        });
        product
    }

    /// The inverse of a symmetric, positive definite matrix, through its Cholesky factor `L`.
    pub fn inverse(self) -> Matrix {
        let size = self.size;
        let mut lower = self;
        for_each_cell(size, |row, column| {
            if column <= row {
                let rest =
                    lower.row(row)[column] - dot(&lower.row(row)[..column], &lower.row(column)[..column]);
                *lower.at(row, column) =
                    if column == row { rest.sqrt() } else { rest / lower.row(column)[column] };
            }
        });
        // Row `i` solves `L x = e_i`, and is zero before column `i`.
        let mut solved = Matrix::from_fn(size, |row, column| (row == column).into());
        for_each_cell(size, |row, column| {
            if column >= row {
                let known = dot(&solved.row(row)[row..column], &lower.row(column)[row..column]);
                *solved.at(row, column) = (solved.row(row)[column] - known) / lower.row(column)[column];
            }
        });
        let mut inverse = lower;
        for_each_cell(size, |row, column| {
            if column >= row {
                let entry = dot(&solved.row(row)[column..], &solved.row(column)[column..]);
                *inverse.at(row, column) = entry;
                *inverse.at(column, row) = entry;
            }
        });
        inverse
    }
}

/// Visits each cell after those above it and those to its left.
fn for_each_cell(size: usize, mut visit: impl FnMut(usize, usize)) {
    for top in (0..size).step_by(BLOCK) {
        for column in 0..size {
            for row in top..size.min(top + BLOCK) {
                visit(row, column);
            }
        }
    }
}

/// The dot product. It keeps eight sums side by side, which the compiler turns into vector instructions.
pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    let (one, one_rest) = one.as_chunks::<8>();
    let (other, other_rest) = other.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (one, other) in one.iter().zip(other) {
        sums = std::array::from_fn(|lane| sums[lane] + one[lane] * other[lane]);
    }
    sums.into_iter().chain(one_rest.iter().zip(other_rest).map(|(a, b)| a * b)).sum()
}
