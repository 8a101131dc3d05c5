"""What two OpenAPI documents say outside their schemas, judged by what goes over the wire."""
