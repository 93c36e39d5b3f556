# The twin of ../cairn/main.lua, with every root moving.
extends Node3D

const Root := preload("res://root.gd")
const CHAINS := 10000
const LINKS := 10


func _ready() -> void:
	for chain in CHAINS:
		var root := Root.new()
		root.t = float(chain) / CHAINS
		var above: Node3D = self
		for index in LINKS:
			var link: Node3D = root if index == 0 else Node3D.new()
			link.transform = Transform3D(Basis(Vector3.UP, 0.1), Vector3(1.0, 0.0, 0.0))
			above.add_child(link)
			root.links.append(link)
			above = link


# The mean x of the links.
func checksum() -> Array[float]:
	var sum := 0.0
	for root: Root in get_children():
		sum += root.sum
	return [sum / CHAINS / LINKS]
