extends Spatial

var t := 0.0
var sum := 0.0
var links := []


func _process(dt: float) -> void:
	t += dt
	translation = Vector3(cos(t), 0.0, sin(t))
	var total := 0.0
	for link in links:
		total += link.global_transform.origin.x
	sum = total
