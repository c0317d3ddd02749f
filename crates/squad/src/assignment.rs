//! The assignment problem, by the Hungarian method with shortest augmenting paths.

/// A different column for each row, at the least total cost. There must be at least as many
/// columns as rows, and every cost must be finite. Among equal choices the lower index wins.
pub(crate) fn cheapest(
    rows: usize,
    columns: usize,
    cost: impl Fn(usize, usize) -> f64,
) -> Vec<usize> {
    let (mut row_price, mut column_price) = (vec![0.0; rows], vec![0.0; columns]);
    let mut owner = vec![None::<usize>; columns];
    let mut distance = vec![f64::INFINITY; columns];
    let mut previous = vec![None::<usize>; columns];
    let mut settled = vec![false; columns];
    for new_row in 0..rows {
        // Dijkstra's search over columns, for the cheapest chain of swaps that ends in a free one.
        distance.fill(f64::INFINITY);
        previous.fill(None);
        settled.fill(false);
        let (mut row, mut via, mut reached) = (new_row, None, 0.0);
        loop {
            let mut nearest = None::<usize>;
            for column in (0..columns).filter(|&column| !settled[column]) {
                let through = reached + cost(row, column) - row_price[row] - column_price[column];
                if through < distance[column] {
                    (distance[column], previous[column]) = (through, via);
                }
                if nearest.is_none_or(|nearest| distance[column] < distance[nearest]) {
                    nearest = Some(column);
                }
            }
            let column = nearest.expect("there are no more rows than columns");
            (settled[column], via, reached) = (true, nearest, distance[column]);
            match owner[column] {
                Some(next) => row = next,
                None => break,
            }
        }
        row_price[new_row] += reached;
        for column in (0..columns).filter(|&column| settled[column]) {
            let gain = reached - distance[column];
            column_price[column] -= gain;
            if let Some(row) = owner[column] {
                row_price[row] += gain;
            }
        }
        while let Some(column) = via {
            via = previous[column];
            owner[column] = via.map_or(Some(new_row), |before| owner[before]);
        }
    }
    let mut chosen = vec![0; rows];
    for (column, row) in owner.into_iter().enumerate() {
        if let Some(row) = row {
            chosen[row] = column;
        }
    }
    chosen
}
