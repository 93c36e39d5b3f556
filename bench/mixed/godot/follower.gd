extends Node3D

var target: Node3D
var offset := Vector3(0.0, 2.0, 4.0)
var sharpness := 1.5


func _process(dt: float) -> void:
	var blend := 1.0 - exp(-sharpness * dt)
	position = position.lerp(target.position + offset, blend)
