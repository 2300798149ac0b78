"""Someone else's XML as a tree, with no entities and a bounded depth."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from flatfoot.bestiary.readers.common.found_creatures import DEEPEST, too_deep
from flatfoot.rules.refusal import Refusal


class _ShallowTree(TreeBuilder):
    depth = 0

    def start(self, tag: Any, attrs: Any, /) -> Element:
        self.depth += 1
        if self.depth > DEEPEST:
            raise too_deep()
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def load_xml(text: str) -> Element:
    parser = DefusedXMLParser(target=_ShallowTree())
    try:
        parser.feed(text)
        root: Element = parser.close()
    except DefusedXmlException:
        raise Refusal("The XML declares entities, which are not read.") from None
    except (ParseError, UnicodeError) as error:
        raise Refusal(f"The XML is broken: {error}.") from None
    return root


def text_in(parent: Element, tag: str, joint: str = ", ") -> str:
    return joint.join(text for child in parent.findall(tag) if (text := "".join(child.itertext()).strip()))
