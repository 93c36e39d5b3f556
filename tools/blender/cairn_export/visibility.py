"""What a render would show, and changes to the file that last only while it is exported."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy


def override(undo: ExitStack, thing: Any, **attributes: Any) -> None:
    """Sets the attributes until `undo` is closed."""
    for name, value in attributes.items():
        if getattr(thing, name) != value:
            undo.callback(setattr, thing, name, getattr(thing, name))
            setattr(thing, name, value)


@contextmanager
def changes() -> Iterator[ExitStack]:
    """For `override`. The scene is evaluated again once all is put back."""
    with ExitStack() as undo:
        undo.callback(bpy.context.view_layer.update)
        yield undo


def rendered_in(collection: Any) -> set[Any]:
    if collection.hide_render:
        return set()
    own = {each for each in collection.objects if not each.hide_render}
    return own.union(*map(rendered_in, collection.children))


def rendered_in_layer(layer: Any) -> set[Any]:
    """The same for a view layer's collection. One that is excluded may have children that are not."""
    if layer.collection.hide_render:
        return set()
    own = {each for each in layer.collection.objects if not each.hide_render and not layer.exclude}
    return own.union(*map(rendered_in_layer, layer.children))


def draws_itself(source: Any) -> bool:
    return bool(source.show_instancer_for_render or not (source.is_instancer or source.particle_systems))


def is_template(source: Any) -> bool:
    """Whether it is drawn on its parent's vertices or faces, and so not where it stands."""
    return source.parent is not None and source.parent.instance_type in ("VERTS", "FACES")


def all_curves() -> Iterator[Any]:
    for action in bpy.data.actions:
        if hasattr(action, "layers"):
            bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
            yield from (curve for bag in bags for curve in bag.fcurves)
        else:
            yield from action.fcurves
    for each in bpy.data.objects:
        yield from each.animation_data.drivers if each.animation_data else ()


def layers_under(layer: Any) -> Iterator[Any]:
    for child in layer.children:
        yield child
        yield from layers_under(child)


def show_in_viewports(undo: ExitStack) -> None:
    """Blender evaluates only what viewports show: the rest has no place and no modifiers, and cannot be selected."""
    layer = bpy.context.view_layer
    for curve in all_curves():
        if curve.data_path == "hide_viewport":
            override(undo, curve, mute=True)
    for each in (*bpy.data.collections, *bpy.data.objects):
        override(undo, each, hide_viewport=False, hide_select=False)
    for modifier in (modifier for each in bpy.data.objects for modifier in each.modifiers):
        if modifier.type in ("NODES", "PARTICLE_SYSTEM"):
            override(undo, modifier, show_viewport=modifier.show_render)
    for each in layers_under(layer.layer_collection):
        override(undo, each, hide_viewport=False)
    layer.update()
    for each in [each for each in layer.objects if each.hide_get()]:
        undo.callback(each.hide_set, True)
        each.hide_set(False)
    layer.update()


def show_as_rendered(undo: ExitStack) -> None:
    """So that the viewport's instances are those of a render."""
    for each in (*bpy.data.collections, *bpy.data.objects):
        # An armature is never seen in a render, and its meshes need it.
        override(undo, each, hide_viewport=each.hide_render and getattr(each, "type", None) != "ARMATURE")
    for settings in bpy.data.particles:
        override(undo, settings, display_method="RENDER", display_percentage=100)
        children = "child_percent" if hasattr(settings, "child_percent") else "child_nbr"
        override(undo, settings, **{children: settings.rendered_child_count})
    bpy.context.view_layer.update()


def link_to_scene(undo: ExitStack, objects: Iterable[Any]) -> None:
    """Makes each an object of the view layer, even if it is otherwise only instanced."""
    linked = bpy.context.scene.collection.objects
    for each in sorted(set(objects) - set(linked), key=lambda each: each.name):
        linked.link(each)
        undo.callback(linked.unlink, each)
    bpy.context.view_layer.update()


def select_only(undo: ExitStack, objects: Iterable[Any]) -> None:
    chosen = set(objects)
    for each in bpy.context.view_layer.objects:
        if each.select_get() != (each in chosen):
            undo.callback(each.select_set, each.select_get())
            each.select_set(each in chosen)
