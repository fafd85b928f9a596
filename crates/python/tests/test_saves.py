"""Saves and deltas."""

import copy
import pickle

import numpy as np
import pytest

import underfoot

YARD = """
fallback.surface = "dirt"
surface = { dirt = {}, wood = {}, ice = {}, ash = {} }
condition.frost = { dirt = "ice" }
collider = [{ name = "Door", surface = "wood" }, { name = "Gate", surface = "wood" }]
"""


def yard(text=YARD):
    return underfoot.World(underfoot.bake_text(text))


def on(world, collider):
    return world.answer([0, 0, 0], collider=collider).surface


def test_a_client_that_applies_deltas_gives_the_servers_answers(pack, hits):
    server, client = underfoot.World(pack), underfoot.World(pack)
    points = hits[["x", "y", "z"]].to_numpy()
    raised = np.eye(4)
    raised[:3, 3] = (120, 6, 140)
    edits = [
        lambda: server.set_condition("rain", 0.75),
        lambda: server.set_transform("Bridge_Deck", raised),
        lambda: server.set_friction("stone", 0.125),
    ]
    for edit in edits:
        sent = copy.copy(server)
        edit()
        assert not np.array_equal(sent.resolve(points).frictions, server.resolve(points).frictions)
        assert client.apply_delta(server.delta_since(sent))
        for column in ("surfaces", "colliders", "frictions"):
            assert np.array_equal(getattr(client.resolve(points), column), getattr(server.resolve(points), column))


def test_an_old_delta_is_passed_over_and_a_gap_raises():
    server, client = yard(), yard()
    deltas = []
    for collider, surface in [("Door", "ice"), ("Door", "ash"), ("Gate", "ice"), ("Door", None)]:
        sent = copy.copy(server)
        server.set_surface(collider, surface)
        deltas.append(server.delta_since(sent))
    assert [client.apply_delta(deltas[index]) for index in (0, 1, 1, 0)] == [True, True, True, False]
    with pytest.raises(underfoot.OutOfStepError) as raised:
        client.apply_delta(deltas[3])
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), underfoot.SaveError)
    assert on(client, "Door") == "ash"
    assert client.restore(bytearray(server.save())) == []
    assert [on(client, "Door"), on(client, "Gate")] == ["wood", "ice"]


def test_a_save_in_a_file_is_restored_onto_a_new_bake_and_says_what_is_gone(tmp_path):
    world = yard()
    world.set_surface("Door", "ash")
    world.set_surface("Gate", "ice")
    world.write_save(tmp_path / "slot.ufs")
    later = yard(YARD.replace('{ name = "Gate", surface = "wood" }', "").replace("dirt = {},", "moss = {}, dirt = {},"))
    assert later.restore(tmp_path / "slot.ufs") == ["collider `Gate` is gone, with its edits and instances"]
    assert on(later, "Door") == "ash"


def test_bad_bytes_raise_and_change_nothing(tmp_path):
    world = yard()
    world.set_surface("Door", "ash")
    (tmp_path / "cut.ufs").write_bytes(yard().save()[:-1])
    with pytest.raises(underfoot.SaveError, match=r"cut\.ufs: it ends early"):
        world.restore(str(tmp_path / "cut.ufs"))
    with pytest.raises(underfoot.SaveError, match="it is a save, not a delta"):
        world.apply_delta(yard().save())
    with pytest.raises(FileNotFoundError):
        world.restore(tmp_path / "missing.ufs")
    assert on(world, "Door") == "ash"


def test_a_name_that_two_packs_have_needs_its_pack():
    packs = [underfoot.bake_text(YARD), underfoot.bake_text(YARD.replace('surface = "wood"', 'surface = "ice"'))]
    world = underfoot.World(*packs)
    with pytest.raises(underfoot.UnknownNameError, match="2 loaded packs have a collider named `Door`"):
        world.collider("Door")
    assert [on(world, world.collider("Door", pack=pack)) for pack in (0, 1)] == ["wood", "ice"]
    with pytest.raises(IndexError):
        world.collider("Door", pack=2)
