extends Spatial

var target: Spatial
var velocity := Vector3.ZERO
var stiffness := 3.0
var damping := 0.8


func _process(dt: float) -> void:
	var position := translation
	var acceleration := (target.translation - position) * stiffness - velocity * damping
	velocity += acceleration * dt
	translation = position + velocity * dt
