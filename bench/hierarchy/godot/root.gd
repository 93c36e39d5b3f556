extends Node3D

var t := 0.0
var sum := 0.0
var links: Array[Node3D] = []


func _process(dt: float) -> void:
	t += dt
	position = Vector3(cos(t), 0.0, sin(t))
	var total := 0.0
	for link in links:
		total += link.global_transform.origin.x
	sum = total
