-- AlterTable
ALTER TABLE "connections" ADD COLUMN     "entitlements" TEXT;
