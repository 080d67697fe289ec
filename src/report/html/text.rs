//! A report's sentences, as HTML.

use maud::{Markup, PreEscaped, html};

use crate::report::prose::render;

pub fn prose(text: &str) -> Markup {
    PreEscaped(render(text, |words| html! { (words) }.into(), |value| html! { code { (value) } }.into()))
}
