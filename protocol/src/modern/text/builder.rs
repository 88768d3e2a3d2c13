//! Building a component from the parts that every protocol spells alike.

use alloc::{
    borrow::Cow,
    string::{String, ToString},
    vec::Vec,
};

use super::component::JSON;
use super::{Color, Component, json};
use crate::wire::nbt::{self, Nbt, Root, TagError, ToTag, compound, list};
use crate::wire::{Identifier, IdentifierRules};
use crate::{Encode, ErrorKind};

/// A [`Component`] in the making. A string converts to one.
///
/// A style that is not set comes from the parent, or from where the text is shown: an item's custom
/// name is in italics unless it says `italic(false)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Builder {
    /// The key that says what kind of content it is, and the content.
    content: (&'static str, String),
    fallback: Option<String>,
    arguments: Vec<Builder>,
    style: Style,
    children: Vec<Builder>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Style {
    color: Option<Color>,
    bold: Option<bool>,
    italic: Option<bool>,
    underlined: Option<bool>,
    strikethrough: Option<bool>,
    obfuscated: Option<bool>,
    insertion: Option<String>,
    font: Option<Identifier<'static>>,
}

impl Component<'static> {
    /// Starts a component that shows `text` as it is.
    pub fn text(text: impl Into<String>) -> Builder {
        Builder::new("text", text.into())
    }

    /// Starts a component that each client looks up in its language, such as `entity.minecraft.pig`.
    pub fn translate(key: impl Into<String>) -> Builder {
        Builder::new("translate", key.into())
    }

    /// Starts a component that shows what a player has bound to a control, such as `key.jump`.
    pub fn keybind(control: impl Into<String>) -> Builder {
        Builder::new("keybind", control.into())
    }
}

macro_rules! flags {
    ($($flag:ident $what:literal),*) => {$(
        #[doc = concat!("Sets whether it is ", $what, ".")]
        pub fn $flag(mut self, is_on: bool) -> Self {
            self.style.$flag = Some(is_on);
            self
        }
    )*};
}

impl Builder {
    fn new(kind: &'static str, content: String) -> Self {
        Self {
            content: (kind, content),
            fallback: None,
            arguments: Vec::new(),
            style: Style::default(),
            children: Vec::new(),
        }
    }

    /// Adds what a translation puts in place of its next `%s`.
    pub fn argument(mut self, argument: impl Into<Self>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Sets the translation for a client that lacks the key.
    pub fn fallback(mut self, template: impl Into<String>) -> Self {
        self.fallback = Some(template.into());
        self
    }

    /// Adds text after it, which inherits its style.
    pub fn child(mut self, child: impl Into<Self>) -> Self {
        self.children.push(child.into());
        self
    }

    /// Sets its colour.
    pub fn color(mut self, color: Color) -> Self {
        self.style.color = Some(color);
        self
    }

    flags! {
        bold "bold", italic "in italics", underlined "underlined", strikethrough "struck through",
        obfuscated "scrambled"
    }

    /// Sets what a shift-click on it puts in the chat box.
    pub fn insertion(mut self, text: impl Into<String>) -> Self {
        self.style.insertion = Some(text.into());
        self
    }

    /// Sets its font, such as `minecraft:alt`.
    pub fn font<'f>(mut self, font: impl Into<Identifier<'f>>) -> Self {
        self.style.font = Some(font.into().into_owned());
        self
    }

    /// The component, as JSON and as NBT. It is refused unless every protocol can send it.
    pub fn build(&self) -> Result<Component<'static>, TagError> {
        let mut tag = Nbt::build(self.to_tag(), Root::NAMELESS)?;
        self.check()?;
        let view = nbt::read(&tag, Root::NAMELESS).map_err(|error| error.kind())?;
        let json = Cow::from(json::print(&view));
        json.encoded_len_with(JSON).map_err(|error| error.kind())?;
        // The game sends bare text as a bare string.
        if *self == Self::from(&self.content.1) {
            tag = Nbt::build(&self.content.1, Root::NAMELESS_ANY)?;
        }
        Ok(Component::from_json(json).or(Component::from_nbt(tag)))
    }

    /// The writer has bounded the depth by now.
    fn check(&self) -> Result<(), ErrorKind> {
        ErrorKind::ensure(
            self.content.0 == "translate" || self.arguments.is_empty() && self.fallback.is_none(),
            "only a translation has arguments or a fallback",
        )?;
        if let Some(font) = &self.style.font {
            IdentifierRules::Game.check(font.as_str().as_bytes())?;
        }
        (self.arguments.iter().chain(&self.children)).try_for_each(Self::check)
    }

    fn to_tag(&self) -> impl ToTag {
        // The game refuses an empty `extra`.
        fn any(parts: &[Builder]) -> Option<impl ToTag> {
            (!parts.is_empty()).then(|| list(parts.iter().map(Builder::to_tag)))
        }

        compound(move |entries| {
            let style = &self.style;
            entries
                .put(self.content.0, &self.content.1)
                .put("fallback", &self.fallback)
                .put("with", any(&self.arguments))
                .put("color", style.color.map(|color| color.to_string()))
                .put("bold", style.bold)
                .put("italic", style.italic)
                .put("underlined", style.underlined)
                .put("strikethrough", style.strikethrough)
                .put("obfuscated", style.obfuscated)
                .put("insertion", &style.insertion)
                .put("font", style.font.as_ref().map(Identifier::as_str))
                .put("extra", any(&self.children));
        })
    }
}

impl<T: Into<String>> From<T> for Builder {
    fn from(text: T) -> Self {
        Component::text(text)
    }
}
