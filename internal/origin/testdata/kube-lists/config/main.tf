resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name   = "web"
    labels = { team = "store" }
  }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "app"
          image = "shop/web:1.0"
          args  = ["serve", "--workers", "6", "--log", "info"]
          env {
            name  = "MODE"
            value = "prod"
          }
          env {
            name  = "POOL"
            value = "20"
          }
          env {
            name  = "FEATURE_X"
            value = "on"
          }
          resources { limits = { cpu = "0.5", memory = "512Mi" } }
        }
      }
    }
  }
}
resource "kubernetes_role_v1" "ops" {
  metadata { name = "ops" }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get", "list", "watch"]
  }
  rule {
    api_groups = ["apps"]
    resources  = ["deployments"]
    verbs      = ["get"]
  }
}
resource "kubernetes_role_binding_v1" "ops" {
  metadata { name = "ops" }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = "ops"
  }
  dynamic "subject" {
    for_each = ["ana", "boris", "deepa"]
    content {
      kind      = "User"
      name      = subject.value
      api_group = "rbac.authorization.k8s.io"
    }
  }
}
resource "kubernetes_config_map_v1" "app" {
  metadata { name = "app" }
  data = {
    "app.json" = jsonencode({ retries = 5, hosts = ["a", "b"], debug = false })
    "app.ini"  = "[db]\nhost = db1\nport = 6432\n\n[cache]\nttl = 60\n"
    "app.yaml" = "log:\n  level: info\nlimits:\n  burst: 15\n"
  }
}
resource "kubernetes_secret_v1" "db" {
  metadata { name = "db" }
  data = { password = "pw-kube-first-1234" }
}
resource "kubernetes_service_v1" "web" {
  metadata { name = "web" }
  spec {
    selector = { app = "web" }
    port {
      name        = "http"
      port        = 8080
      target_port = 8000
    }
  }
}
