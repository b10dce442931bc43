title: An orchestrator lab of nodes
required: [nodes]
properties:
  version: {$ref: version}
  certs: {$ref: text, description: "The folder of the lab's keys, which orchestrator certs makes."}
  nodes: {$ref: texts, description: "HOST:PORT of each node."}
