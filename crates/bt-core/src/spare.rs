//! Timers and pass counts of decorators that did not declare them.
//!
//! Any decorator may start a timer or repeat its node, but few do. So their words are appended to
//! the brain's array only when one of them is first written.

use crate::{
    Host,
    model::flat::{Flat, FlatDecorator},
    state::{TIME_WORDS, Words},
    time::NEVER,
};

/// For each decorator: a timer, then the pass count of a node whose first decorator it is.
const SPARE_WORDS: usize = TIME_WORDS + 1;

impl<H: Host> Flat<H> {
    #[inline]
    fn spare_words(&self, decorator: usize) -> usize {
        self.layout.words + decorator * SPARE_WORDS
    }

    /// Whether a brain on this tree can have this many words.
    #[cfg(feature = "serde")]
    pub fn is_valid_word_count(&self, count: usize) -> bool {
        count == self.layout.words || count == self.spare_words(self.decorators.len())
    }

    #[inline]
    fn timer_word(&self, decorator: &FlatDecorator<H>) -> usize {
        decorator.timer.map_or_else(
            || self.spare_words(decorator.index.into()),
            |at| at as usize,
        )
    }

    #[inline]
    fn passes_word(&self, node: u16) -> Option<usize> {
        let node = self.node(node);
        match node.passes {
            Some(at) => Some(at as usize),
            None if node.decorators.is_empty() => None,
            None => Some(self.spare_words(node.decorators.start.into()) + TIME_WORDS),
        }
    }
}

impl Words {
    #[inline]
    pub fn decorator_timer<H: Host>(&self, tree: &Flat<H>, decorator: &FlatDecorator<H>) -> f64 {
        let at = tree.timer_word(decorator);
        if at < self.0.len() {
            self.time(at)
        } else {
            NEVER
        }
    }

    #[inline]
    pub fn set_decorator_timer<H: Host>(
        &mut self,
        tree: &Flat<H>,
        decorator: &FlatDecorator<H>,
        deadline: f64,
    ) {
        let at = tree.timer_word(decorator);
        self.allocate(tree, at);
        self.set_time(at, deadline);
    }

    /// The passes that a looping node has completed.
    #[inline]
    pub fn passes<H: Host>(&self, tree: &Flat<H>, node: u16) -> u32 {
        let word = tree.passes_word(node).and_then(|at| self.0.get(at));
        word.copied().unwrap_or(0)
    }

    #[inline]
    pub fn set_passes<H: Host>(&mut self, tree: &Flat<H>, node: u16, passes: u32) {
        if let Some(at) = tree.passes_word(node)
            && passes != self.passes(tree, node)
        {
            self.allocate(tree, at);
            self.0[at] = passes;
        }
    }

    /// Makes sure that the word `at` exists. Zeros read as no passes and as timers that ran out.
    fn allocate<H: Host>(&mut self, tree: &Flat<H>, at: usize) {
        if at >= self.0.len() {
            let mut words = std::mem::take(&mut self.0).into_vec();
            words.resize(tree.spare_words(tree.decorators.len()), 0);
            self.0 = words.into();
        }
    }
}
