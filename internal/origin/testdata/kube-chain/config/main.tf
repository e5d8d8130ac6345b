resource "kubernetes_config_map_v1" "app" {
  metadata { name = "app" }
  data = { level = "debug" }
}
resource "kubernetes_service_account_v1" "app" {
  metadata { name = "app" }
}
data "kubernetes_config_map_v1" "again" {
  metadata { name = "app" }
  depends_on = [kubernetes_config_map_v1.app]
}
resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name        = "web"
    annotations = { account = kubernetes_service_account_v1.app.metadata[0].uid, owner = "bo" }
  }
  spec {
    replicas = 2
    selector { match_labels = { app = "web" } }
    template {
      metadata {
        labels      = { app = "web" }
        annotations = { checksum = sha256(jsonencode(kubernetes_config_map_v1.app.data)) }
      }
      spec {
        container {
          name  = "app"
          image = "shop/web:1.0"
          env {
            name  = "ACCOUNT"
            value = kubernetes_service_account_v1.app.metadata[0].uid
          }
          resources { requests = { cpu = "0.25", memory = "1024Mi" } }
        }
        toleration {
          key    = "spot"
          effect = "NoSchedule"
        }
      }
    }
  }
}
resource "kubernetes_deployment_v1" "api" {
  wait_for_rollout = false
  metadata { name = "api" }
  spec {
    replicas = 2
    selector { match_labels = { app = "api" } }
    template {
      metadata { labels = { app = "api" } }
      spec {
        container {
          name  = "app"
          image = "shop/api:1.0"
        }
      }
    }
  }
  lifecycle { ignore_changes = [spec[0].replicas] }
}
locals { replicas = kubernetes_deployment_v1.api.spec[0].replicas }
resource "consul_key_prefix" "facts" {
  path_prefix = "facts/"
  subkeys     = { replicas = local.replicas }
}
resource "consul_key_prefix" "level" {
  path_prefix = "level/"
  subkeys     = { level = data.kubernetes_config_map_v1.again.data["level"] }
}
resource "consul_keys" "each" {
  for_each = toset(["a", "b"])
  key {
    path  = "each/${each.key}"
    value = random_id.each[each.key].hex
  }
}
resource "random_id" "each" {
  for_each    = { a = 4, b = 8 }
  byte_length = each.value
}
resource "kubernetes_manifest" "quota" {
  manifest = {
    apiVersion = "v1"
    kind       = "ResourceQuota"
    metadata   = { name = "quota", namespace = "default" }
    spec       = { hard = { pods = "20", services = "5" } }
  }
}
