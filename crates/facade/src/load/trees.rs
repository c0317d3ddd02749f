//! Reads behaviour trees.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::fields::declared_fields;
use super::mistake::Mistakes;
use super::reading::Entry;
use super::sources::Sources;
use super::{Element, Loader, Mistake, Reading, Span, declared};
use crate::adapters::tree_blackboard::{Chance, Param};
use crate::base::{Fault, Table, check_ranges};
use crate::blackboard::KeyDef;
use crate::brain::{
    AnyCondition, AnyDecorator, AnyService, Bind, Blueprint, Game, Node, TreeBuilder,
};
use crate::bt_core::{AbortMode, Idle, Notify};

const COMPOSITES: [&str; 5] = [
    "Selector",
    "Sequence",
    "SimpleParallel",
    "RandomSelector",
    "UtilitySelector",
];
const OPERATORS: [&str; 3] = ["And", "Or", "Not"];

pub(super) fn read<G: Game>(
    loader: &Loader<G>,
    reading: &Reading<'_>,
    blueprint: &mut Blueprint<G>,
) {
    check_declarations(reading, blueprint);
    let reader = Rc::new(Reader {
        loader: loader.clone(),
        mistakes: reading.mistakes.clone(),
        sources: Sources::of(reading),
    });
    for Entry { name, value, .. } in reading.entries("trees") {
        let header = || {
            let mut element = Element::new(value)?;
            let (schema, top) = (element.parse::<String>("schema")?, element.required("top"));
            element.finish()?;
            Ok::<_, Vec<Mistake>>((schema, Some(top?)))
        };
        let ((schema, top), reader) = (
            reading.mistakes.note(header()).unwrap_or_default(),
            reader.clone(),
        );
        blueprint.tree(name, schema.as_deref(), move |tree| {
            top.and_then(|top| reader.node(&top, "", tree))
                .unwrap_or_else(|| Node::selector([]))
        });
    }
}

/// Reports each declared name that a file could not use, since it means something else there.
fn check_declarations<G: Game>(reading: &Reading<'_>, blueprint: &Blueprint<G>) {
    let check = |section, taken: &[&str], common: &[&str], params: &dyn Fn(&str) -> Vec<KeyDef>| {
        for Entry { name, key, value } in reading.entries(section) {
            if taken.contains(&&**name) {
                reading
                    .mistakes
                    .add(key.mistake(format!("`{name}` is taken; choose another name")));
            }
            for KeyDef { name, .. } in params(name).iter().filter(|it| common.contains(&&*it.name))
            {
                let cause = format!("all {section} have a field `{name}`; choose another name");
                reading
                    .mistakes
                    .add(value.blame(&Fault::about(name, cause)));
            }
        }
    };
    let declared = &blueprint.draft.declared;
    let common = [
        declared_fields::<NodeOptions>(),
        &["when", "services", "children"],
    ]
    .concat();
    check("tasks", &COMPOSITES, &common, &|name| {
        declared
            .tasks
            .named(name)
            .map_or(Vec::new(), |def| def.params.clone())
    });
    check(
        "conditions",
        &OPERATORS,
        declared_fields::<DecoratorOptions>(),
        &|name| {
            declared
                .conditions
                .named(name)
                .map_or(Vec::new(), |def| def.params.clone())
        },
    );
}

/// The fields that every node has, besides `when`, `services` and `children`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct NodeOptions {
    /// What events and the debugger call it.
    name: Option<String>,
    /// Its chance under a `RandomSelector`, or its score under a `UtilitySelector`. Default 1.
    weight: Option<Param>,
    /// Its descendants' decorators stop observing once execution leaves it.
    decorator_scope: bool,
    /// A search that ends on this task while it runs leaves it running.
    ignore_restart_self: bool,
}

/// The fields that every entry of a `when` list has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct DecoratorOptions {
    /// What it interrupts when its result changes. Default `None`.
    aborts: AbortMode,
    /// Passes when its test fails.
    inverse: bool,
    /// Whether it reacts to a new result, the default, or to any new value.
    notify: Notify,
}

/// The fields that every service has.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ServiceOptions {
    /// Seconds between its ticks; 0 is every think. By default as the service says, or 0.5.
    interval: Option<f32>,
    /// The most that an interval differs from that, in seconds.
    random_deviation: Option<f32>,
    /// Ticks as a search enters its node, so that the decorators below read what it writes.
    call_tick_on_search_start: bool,
    /// Starts its timer afresh each time that it is activated.
    restart_timer_on_each_activation: bool,
}

/// A part with a mistake is replaced by a placeholder, so that the others keep their indices.
struct Reader<G: Game> {
    loader: Loader<G>,
    mistakes: Mistakes,
    sources: Sources,
}

impl<G: Game> Reader<G> {
    /// `parent` is the kind of the node above it, if there is one.
    fn node(&self, span: &Span, parent: &str, tree: &mut TreeBuilder<'_, G>) -> Option<Node<G>> {
        let mut element = self.mistakes.note(Element::new(span))?;
        let options: NodeOptions = self.mistakes.note(element.take()).unwrap_or_default();
        self.mistakes
            .note(check_ranges(&options).map_err(|fault| span.blame(&fault)));
        let mut list = |name| self.mistakes.note(element.items(name)).unwrap_or_default();
        let (when, services, children) = (list("when"), list("services"), list("children"));
        let decorators = when
            .iter()
            .map(|span| self.mistakes.attempt(|| self.decorator(span, parent, tree)));
        let decorators: Vec<_> = decorators
            .map(|read| read.unwrap_or_else(|| AnyCondition::all([]).into()))
            .collect();
        let services = services.iter().map(|span| {
            self.mistakes
                .attempt(|| self.service(span, tree))
                .unwrap_or_else(|| tree.every(1.0, "", |_| {}))
        });
        let services: Vec<_> = services.collect();
        let children = children
            .iter()
            .map(|child| {
                self.node(child, span.kind().text(), tree)
                    .unwrap_or_else(|| Node::task(Idle))
            })
            .collect();

        let mut node = self
            .mistakes
            .attempt(|| self.bare_node(&mut element, children, tree))?;
        node = services
            .into_iter()
            .fold(decorators.into_iter().fold(node, Node::when), Node::service);
        if let Some(name) = options.name {
            node = node.named(name);
        }
        if let Some(source) = self.sources.locate(span) {
            node = node.written_at(source);
        }
        if let Some(weight) = options.weight {
            let weight = tree.with_keys(|keys| keys.input(&weight));
            node = node.weight(
                self.mistakes
                    .note(weight.map_err(|fault| span.blame(&fault)))?,
            );
        }
        if options.decorator_scope {
            node = node.decorator_scope();
        }
        Some(if options.ignore_restart_self {
            node.ignore_restart_self()
        } else {
            node
        })
    }

    fn bare_node(
        &self,
        element: &mut Element,
        children: Vec<Node<G>>,
        tree: &mut TreeBuilder<'_, G>,
    ) -> Result<Node<G>, Vec<Mistake>> {
        let kind = element.span.kind();
        let node = match kind.text() {
            "Selector" => Node::selector(children),
            "Sequence" => Node::sequence(children),
            "RandomSelector" => Node::random_selector(children),
            "UtilitySelector" => Node::utility_selector(children),
            "SimpleParallel" => {
                let two = "a SimpleParallel has two children: the main task and the background";
                let [main, background] = children.try_into().map_err(|_| kind.mistake(two))?;
                Node::parallel(
                    element.parse("finish")?.unwrap_or_default(),
                    main,
                    background,
                )
            }
            _ => return self.task(element, !children.is_empty(), tree),
        };
        element.finish()?;
        Ok(node)
    }

    /// The declaration of this name, unless the game has registered code for it.
    fn declared<'a, T>(&self, declarations: &'a Table<T>, name: &str) -> Option<&'a T> {
        let index = declarations.index(name)?;
        (!self.loader.own_nodes.contains(name)).then(|| &declarations[index])
    }

    fn task(
        &self,
        element: &mut Element,
        has_children: bool,
        tree: &mut TreeBuilder<'_, G>,
    ) -> Result<Node<G>, Vec<Mistake>> {
        let (kind, tasks) = (element.span.kind(), &tree.catalog().declared.tasks);
        let name = kind.text();
        match (self.declared(tasks, name), self.loader.tasks.get(name)) {
            (None, None) if has_children => {
                Err(self.loader.unknown(element, &["composite"], &COMPOSITES))
            }
            (None, None) => {
                let others: Vec<_> = tasks.names().chain(COMPOSITES).collect();
                Err(self.loader.unknown(element, &["task"], &others))
            }
            _ if has_children => Err(kind
                .mistake(format!("`{name}` is a task, which has no children"))
                .into()),
            (Some(task), _) => declared::read(element, task.params(), tree),
            (None, Some((_, read))) => read(element, tree),
        }
    }

    fn decorator(
        &self,
        span: &Span,
        parent: &str,
        tree: &mut TreeBuilder<'_, G>,
    ) -> Result<AnyDecorator<G>, Vec<Mistake>> {
        let (mut element, kind) = (Element::new(span)?, span.kind());
        // A token expires unless its grant interrupts what runs, which only a selector allows.
        let needs_aborts = kind.text() == "Token" && parent == "Selector" && !element.has("aborts");
        let mut options: DecoratorOptions = element.take()?;
        if needs_aborts {
            options.aborts = AbortMode::Both;
        }
        let declared = self.declared(&tree.catalog().declared.conditions, kind.text());
        let mut decorator = match self
            .loader
            .decorators
            .get(kind.text())
            .filter(|_| declared.is_none())
        {
            Some(_) if kind.text() == "Chance" && element.has("min") != element.has("max") => {
                exact_chance(&mut element, tree)?
            }
            Some((_, read)) => read(&mut element, tree)?,
            None => self
                .condition(&mut element, &["decorator", "condition"], tree)?
                .into(),
        };
        // A time limit keeps its own mode unless the file gives one.
        if options.aborts != AbortMode::None {
            decorator = decorator.aborts(options.aborts);
        }
        decorator = decorator.notify(options.notify);
        Ok(if options.inverse {
            decorator.inverse()
        } else {
            decorator
        })
    }

    fn condition(
        &self,
        element: &mut Element,
        expected: &[&str],
        tree: &mut TreeBuilder<'_, G>,
    ) -> Result<AnyCondition<G>, Vec<Mistake>> {
        let kind = element.span.kind();
        if !OPERATORS.contains(&kind.text()) {
            let conditions = &tree.catalog().declared.conditions;
            if let Some(condition) = self.declared(conditions, kind.text()) {
                return declared::read(element, condition.params(), tree);
            }
            let Some((_, read)) = self.loader.conditions.get(kind.text()) else {
                let others: Vec<_> = conditions.names().chain(OPERATORS).collect();
                return Err(self.loader.unknown(element, expected, &others));
            };
            return read(element, tree);
        }
        let operands = element.items("of")?;
        element.finish()?;
        let mut operand =
            |span: &Span| self.condition(&mut Element::new(span)?, &["condition"], tree);
        let operands: Vec<_> = operands
            .iter()
            .filter_map(|span| self.mistakes.attempt(|| operand(span)))
            .collect();
        Ok(match kind.text() {
            "And" => AnyCondition::all(operands),
            "Or" => AnyCondition::any(operands),
            _ => !AnyCondition::any(operands),
        })
    }

    fn service(
        &self,
        span: &Span,
        tree: &mut TreeBuilder<'_, G>,
    ) -> Result<AnyService<G>, Vec<Mistake>> {
        let mut element = Element::new(span)?;
        let options: ServiceOptions = element.take()?;
        check_ranges(&options).map_err(|fault| span.blame(&fault))?;
        let (_, read) = self
            .loader
            .services
            .get(span.kind().text())
            .ok_or_else(|| self.loader.unknown(&element, &["service"], &[]))?;
        let mut service = read(&mut element, tree)?;
        if let Some(seconds) = options.interval {
            service = service.interval(seconds);
        }
        if let Some(seconds) = options.random_deviation {
            service = service.deviation(seconds);
        }
        if options.call_tick_on_search_start {
            service = service.tick_on_search_start();
        }
        Ok(if options.restart_timer_on_each_activation {
            service.restart_timer_on_activation()
        } else {
            service
        })
    }
}

/// A `Chance` that gives one end of its range means that probability, not a range out to 0.5.
fn exact_chance<G: Game>(
    element: &mut Element,
    tree: &mut TreeBuilder<'_, G>,
) -> Result<AnyDecorator<G>, Vec<Mistake>> {
    let (written, has_min) = (element.clone(), element.has("min"));
    let Chance { min, max } = element.take_rest()?;
    let chance = Chance::new(if has_min { min } else { max });
    Ok(chance.bind(tree).map_err(|fault| written.blame(&fault))?)
}
